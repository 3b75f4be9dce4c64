import type { XmlElement } from '@millrace/xml';
import type { Scope } from './scope.ts';
import type { Stage } from './settings.ts';

const BPMN = 'http://www.omg.org/spec/BPMN/20100524/MODEL';
const OURS = new Set([BPMN, 'http://camunda.org/schema/zeebe/1.0', 'urn:millrace:bpmn:1']);
const STEP = /^(?:task|transaction|callActivity|sequenceFlow|\w+(?:Task|Event|Gateway)|(?:adHocS|s)ubProcess)$/;

export interface StepEvent {
  kind: string;
  /** Of its message or signal, or its code. Nothing if any will do, or if it is worked out at run time. */
  name?: string;
  isThrown: boolean;
}

/** A process, or an element of one. */
export interface Step {
  id: string;
  name?: string;
  processId: string;
  fileId: string;
  element: XmlElement;
  parent?: Step;
  scopes: Record<Stage, Scope>;
  /** What each of its input mappings sees. */
  inputs: { source: string; scope: Scope }[];
  events: StepEvent[];
  hasOutputs: boolean;
  /** It takes variables that the project does not show: a job's result, or a message's. */
  takesUnknown: boolean;
  hasJob: boolean;
  call?: { processId?: string; givesAll: boolean; takesAll: boolean };
}

export const isStep = ({ name, namespace }: XmlElement): boolean => namespace === BPMN && STEP.test(name);

/** An element with all its settings. Those of the steps inside it, and of other tools, are left out. */
export function ownParts(element: XmlElement): XmlElement[] {
  const isOwn = (part: XmlElement): boolean => OURS.has(part.namespace) && !isStep(part);
  return [element, ...[...element.descendants(isOwn)].filter(isOwn)];
}

/** A reference may have a prefix. */
export const idIn = (reference: string | undefined): string => reference?.trim().split(':').at(-1) ?? '';

export const plainIn = (text: string | undefined): string | undefined =>
  text?.trim().startsWith('=') ? undefined : text?.trim() || undefined;

export const isOn = (flag: string | undefined, fallback: boolean): boolean =>
  flag?.trim() ? /^(?:true|1)$/i.test(flag.trim()) : fallback;

export const isProcessStart = ({ element, parent }: Step): boolean =>
  element.name === 'startEvent' && parent?.element.name === 'process';

/** Whether what `thrown` throws may arrive at `caught`. */
export const mayCatch = (caught: StepEvent, thrown: Omit<StepEvent, 'isThrown'>): boolean =>
  !caught.isThrown &&
  caught.kind === thrown.kind &&
  (caught.name === undefined || thrown.name === undefined || caught.name === thrown.name);
