import { isActivity, type Container, type FlowNode } from '@millrace/bpmn';
import type { Progression } from '../run/behaviour.ts';
import { begin, open } from '../run/lifecycle.ts';
import type { Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { childrenOf } from '../state/instance.ts';
import { isEmpty } from '../state/records.ts';
import { retryInclusiveJoins } from './inclusive-gateway.ts';

/** Whether a child can begin a path of its own, with no flow or event to start it. */
export function standsAlone(node: FlowNode): boolean {
  if (node.incoming.length > 0 || node.kind === 'boundaryEvent' || node.kind === 'startEvent') return false;
  if (node.kind === 'catchEvent') return node.triggers.length > 0;
  return !isActivity(node) || !(node.isForCompensation || (node.kind === 'subProcess' && node.variant === 'event'));
}

/** Puts the first tokens into a process or sub-process. */
export function startScope(run: Run, scope: Activation, node: Container): Progression {
  // The start event that a message, timer or signal triggered is already open, and holds what came with it.
  const triggered = childrenOf(run.state, scope).filter(({ elementId }) => run.node(elementId).kind === 'startEvent');
  const starts =
    node.startEvents.length > 0
      ? node.startEvents.filter(({ triggers }) => triggers.length === 0)
      : node.children.filter(standsAlone);
  const first = triggered.length > 0 ? triggered : starts.map((start) => open(run, scope, start));
  for (const child of first) if (run.isOpen(child)) begin(run, child);
  if (first.length === 0) run.settleLater(scope.id);
  return 'waiting';
}

/** A scope is done when its last token has ended, and nothing is undoing its work. */
export function settleScope(run: Run, scope: Activation): Progression {
  retryInclusiveJoins(run, scope);
  return scope.children.length === 0 && isEmpty(scope.tokens) && !scope.compensations?.length ? 'done' : 'waiting';
}
