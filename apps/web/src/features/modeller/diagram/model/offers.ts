import { is, listOf, partOf } from './elements.ts';
import type { ModdleElement } from './types.ts';

export type Menu = 'create' | 'append' | 'replace';

const AFTER_EVENT_GATEWAY = /^(?:(?:message|timer|signal|conditional)-intermediate-catch|receive-task)$/;
const ACTIVITY = /task$|^call-activity$|^transaction$|^(?:collapsed|expanded)-.*subprocess$/;
const ONLY_IN_EVENT_SUB_PROCESS = /^(?:error|escalation|compensation|non-interrupting-\w+)-start$/;

const isIn = (scope: ModdleElement | undefined, type: string): boolean =>
  is(scope, type) || (scope !== undefined && isIn(scope.$parent, type));

function mayFollow(kind: string, source: ModdleElement): boolean {
  if (kind.endsWith('-boundary')) return is(source, kind === 'cancel-boundary' ? 'bpmn:Transaction' : 'bpmn:Activity');
  if (is(source, 'bpmn:EventBasedGateway')) return AFTER_EVENT_GATEWAY.test(kind);
  const undoes = listOf(source, 'eventDefinitions').some((each) => is(each, 'bpmn:CompensateEventDefinition'));
  return is(source, 'bpmn:BoundaryEvent') && undoes ? ACTIVITY.test(kind) : true;
}

function mayReplace(kind: string, element: ModdleElement): boolean {
  const scope = element.$parent;
  if (ONLY_IN_EVENT_SUB_PROCESS.test(kind)) return scope?.triggeredByEvent === true;
  if (kind.startsWith('none-start')) return scope?.triggeredByEvent !== true;
  const raced = listOf(element, 'incoming').some((flow) => is(partOf(flow, 'sourceRef'), 'bpmn:EventBasedGateway'));
  return !raced || AFTER_EVENT_GATEWAY.test(kind);
}

/**
 * Whether the engine can run what an entry of a menu would make. `kind` is bpmn-js's name for it, such as
 * `timer-boundary`; `element` is what the menu was opened on.
 */
export function isOffered(menu: Menu, kind: string, element: ModdleElement): boolean {
  if (kind === 'complex-gateway' || kind === 'none-boundary-event') return false;
  if (menu === 'create') return true;
  const scope = element.$parent;
  if (is(scope, 'bpmn:AdHocSubProcess') && /-(?:start|end)(?:-event)?$/.test(kind)) return false;
  if (kind === 'cancel-end' && !isIn(scope, 'bpmn:Transaction')) return false;
  return menu === 'append' ? mayFollow(kind, element) : mayReplace(kind, element);
}
