import { effectRoleOf, type FlowNode } from '@millrace/bpmn';
import { reachedFrom } from '../mending/reach.ts';
import { proposalBetween } from './mapping.ts';
import type { Move } from './move.ts';

/** An element of the old version, and where it is in the new one. */
interface Pair<After = FlowNode> {
  before: FlowNode;
  after: After;
}

/**
 * A step behind a decided approval that a token can no longer come to, but could after the migration. The steps of
 * another branch are known by the proposal and by their flows too, since the mapping is what is being judged.
 */
export function stepOpenedUp(move: Move, token: Pair, approval: Pair<FlowNode | undefined>): FlowNode | undefined {
  const { process, to } = move;
  const proposal = proposalBetween(process, to);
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
  return [...reachedFrom(process, approval.before, approval.before)]
    .filter((id) => id !== approval.before.id && !onward.has(id))
    .map((id) => move.node(id))
    .find(isOpenedUp);
}
