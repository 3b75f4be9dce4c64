import { effectRoleOf, type FlowNode, type SequenceFlow } from '@millrace/bpmn';
import { reachedFrom } from '../mending/reach.ts';
import { proposalBetween } from './mapping.ts';
import type { Move } from './move.ts';

/** An element of the old version, and where it is in the new one. */
interface Pair<After = FlowNode> {
  before: FlowNode;
  after: After;
}

const conditionOf = ({ condition, isDefault }: SequenceFlow): string | undefined =>
  isDefault ? 'default' : condition && `=${condition.source}`;

/** Whether each flow out of these steps still leads to its target under the same condition, as after a mere renaming. */
function keepsBranches(move: Move, steps: FlowNode[], barrier: FlowNode | undefined): boolean {
  const isKept = (flow: SequenceFlow): boolean => {
    const target = move.mapping.get(flow.targetId) ?? '';
    return (move.counterpart(flow.sourceId)?.outgoing ?? []).some((other) => {
      const next = move.to.nodes.get(other.targetId);
      if (!next || conditionOf(other) !== conditionOf(flow)) return false;
      return next.id === target || (next !== barrier && reachedFrom(move.to, next, barrier).has(target));
    });
  };
  return steps.every(({ outgoing }) => outgoing.every(isKept));
}

/**
 * A step behind a decided approval that a token can no longer come to, but could after the migration. A mapping that
 * does not keep the branches is not believed: their steps are then known by the proposal and by their flows too.
 */
export function stepOpenedUp(move: Move, token: Pair, approval: Pair<FlowNode | undefined>): FlowNode | undefined {
  const { process, to } = move;
  const behind = [...reachedFrom(process, approval.before, approval.before)].map((id) => move.node(id));
  const isBelieved = keepsBranches(move, [approval.before, ...behind], approval.after);
  const proposal = isBelieved ? move.mapping : proposalBetween(process, to);
  const isEdited = proposal.get(token.before.id) !== token.after.id;
  const onward = reachedFrom(process, token.before, approval.before).add(token.before.id);
  const anew = reachedFrom(to, token.after, approval.after).add(token.after.id);
  const isOpenedUp = (step: FlowNode): boolean => {
    const byFlow = isEdited ? step.incoming.map(({ id }) => to.flows.get(id)?.targetId) : [];
    const places = [move.mapping.get(step.id), proposal.get(step.id), ...byFlow];
    if (!places.some((id) => id !== undefined && anew.has(id))) return false;
    // A version may reorder a branch, or let two share a harmless step. A mapping may go back over harmless steps.
    const hasEffect = effectRoleOf(step) !== undefined;
    const isOnItsWay = reachedFrom(process, step, approval.before).has(token.before.id);
    return isOnItsWay ? isEdited && hasEffect : isEdited || hasEffect;
  };
  return behind.find((step) => step !== approval.before && !onward.has(step.id) && isOpenedUp(step));
}
