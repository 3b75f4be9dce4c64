import type { FlowNode, SequenceFlow } from '@millrace/bpmn';
import { Rejected } from '../commands/rejection.ts';
import { abridge } from '../run/incidents.ts';
import type { Reading } from '../run/reading.ts';
import type { Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { lineage } from '../state/instance.ts';

const MAX_NAMED = 10;

/** An element, or a flow together with the element that it leads to. */
export interface Place {
  node: FlowNode;
  flow?: SequenceFlow;
}

export function placeOf({ process }: Run, id: string): Place {
  const flow = process.flows.get(id);
  const node = process.nodes.get(flow?.targetId ?? id);
  if (node) return { node, flow };
  const message = `The version of "${process.id}" that this instance runs on has no element or flow "${abridge(id, 200)}". Check the id.`;
  throw new Rejected('invalid', 'UNKNOWN_ELEMENT', message);
}

export function visitOf({ state }: Run, within: number | undefined): Activation | undefined {
  const visit = within === undefined ? undefined : state.activations[within];
  if (visit || within === undefined) return visit;
  const message = `Nothing that event ${within} entered is active. For \`within\`, give the event that entered an iteration which still runs.`;
  throw new Rejected('conflict', 'NO_SUCH_SCOPE', message);
}

export const isInside = ({ state }: Run, inner: Activation, outer: Activation): boolean =>
  lineage(state, inner).includes(outer);

/** Those that are part of the flow. What undoes a step, or watches an interrupted one, holds no token. */
export const isInFlow = ({ state }: Reading, activation: Activation): boolean =>
  lineage(state, activation).every(({ role }) => role === 'step' || role === 'scope' || role === 'loop');

export function ambiguous(name: string, visits: Activation[]): Rejected {
  const events = visits.slice(0, MAX_NAMED).map(({ id }) => id);
  const message = `${name} is active ${visits.length} times. Pick one with \`within\`, by the event that entered it: ${events.join(', ')}.`;
  return new Rejected('conflict', 'AMBIGUOUS_SCOPE', message);
}
