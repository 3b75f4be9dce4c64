import { type Container, type FlowNode, isActivity, type SequenceFlow } from '../model/nodes.ts';
import type { Draft } from '../read/draft.ts';
import { isEventSubProcess } from './rule.ts';

/** A place where a token can be. */
export type Step = FlowNode | SequenceFlow;

/** The children of a scope that can start without a token coming from a sibling. */
export function entriesOf(scope: Container): FlowNode[] {
  const hasNoStart = scope.kind === 'subProcess' && scope.variant !== 'event' && scope.startEvents.length === 0;
  return scope.children.filter((node) => {
    if (node.kind === 'startEvent' || isEventSubProcess(node)) return true;
    if (node.incoming.length > 0 || node.kind === 'boundaryEvent') return false;
    if (isActivity(node) && node.isForCompensation) return false;
    const isLinkCatch = node.kind === 'catchEvent' && node.triggers.length === 0;
    return !isLinkCatch && (hasNoStart || scope.kind === 'adHocSubProcess');
  });
}

/** Where a token can go from a step, within its scope. */
export function stepsAfter(step: Step, draft: Draft): Step[] {
  if (!('kind' in step)) return [draft.find(step.targetId)].filter((node) => node !== undefined);
  const last = 'results' in step ? step.results.at(-1) : undefined;
  const linked = last?.kind === 'link' ? [draft.find(last.catchId)] : [];
  const attached = isActivity(step) ? [...step.boundaryEvents, draft.find(step.compensationHandlerId)] : [];
  return [...step.outgoing, ...linked, ...attached].filter((next) => next !== undefined);
}

/** Every step that a token can reach in a scope, each before those that follow it (loops aside). */
export function reachableSteps(scope: Container, draft: Draft): Step[] {
  const seen = new Set<Step>();
  const finished: Step[] = [];
  const path: { step: Step; next: Step[] }[] = [{ step: scope, next: entriesOf(scope) }];
  for (let top = path.at(-1); top; top = path.at(-1)) {
    const step = top.next.pop();
    if (!step) {
      finished.push(top.step);
      path.pop();
    } else if (!seen.has(step)) {
      seen.add(step);
      path.push({ step, next: stepsAfter(step, draft) });
    }
  }
  return finished.slice(0, -1).toReversed();
}
