import { effectRoleOf, type FlowNode } from '@millrace/bpmn';
import { grantsAmong } from '../approvals/carrying.ts';
import { Rejected } from '../commands/rejection.ts';
import type { CommandOf } from '../commands/types.ts';
import { areSeparateVisits } from '../effects/guards.ts';
import type { Caution } from '../events.ts';
import { nameOf } from '../jobs/giving-up.ts';
import { pathOf } from '../run/operation-key.ts';
import type { Run } from '../run/run.ts';
import { allEffects, isStanding, jobOfEffect, type Effect } from '../state/effects.ts';
import { lineage, ROOT, type InstanceState } from '../state/instance.ts';
import { excludedFrom, isBarred } from '../tasks/four-eyes.ts';
import { stuckJoins } from './joins.ts';
import { isPast, sourcesFor, type Move, type Source } from './move.ts';
import type { Placement } from './placements.ts';
import { comesTo, downstreamOf, reachedFrom } from './reach.ts';

// What a move must not do by accident. The operator overrides a guard by naming its element, and the history says so.

export const GUARDED = 'GUARDED';

const APPROVAL_SKIPPED = 'APPROVAL_SKIPPED';
const MAX_LISTED = 10;

/** Whether a token that is past an approval stays within what was decided. A way through the approval proves nothing. */
function staysWithin(run: Run, source: Source, { node }: Placement, approval: FlowNode): boolean {
  const { process } = run;
  if (!isPast(run, source, approval)) return false;
  const onward = reachedFrom(process, source.node, approval);
  if (onward.has(node.id)) return true;
  const anew = reachedFrom(process, node, approval).add(node.id);
  if (!anew.has(source.node.id)) return false;
  // It goes back. The decision does not cover a further effect, nor its own step's again once it has been acted on.
  if (grantsAmong(run, source.grants).some(({ elementId }) => elementId === approval.id)) onward.add(source.node.id);
  return [...anew].every((id) => onward.has(id) || effectRoleOf(run.node(id)) === undefined);
}

function getsRound(run: Run, move: Move, placement: Placement, approval: FlowNode): boolean {
  if (placement.isAdHoc || !isPast(run, placement, approval)) return false;
  return !sourcesFor(run, move, placement).some((source) => staysWithin(run, source, placement, approval));
}

function skips(run: Run, move: Move, approval: FlowNode): boolean {
  const { sources, placements } = move;
  const leadsToIt = ({ node }: { node: FlowNode }): boolean => comesTo(run.process, node, approval.id);
  const isDropped = sources.some((one) => leadsToIt(one) && (placements.length === 0 || !isPast(run, one, approval)));
  return (isDropped && !placements.some(leadsToIt)) || placements.some((one) => getsRound(run, move, one, approval));
}

function skippedApprovals(run: Run, move: Move): Caution[] {
  return [...run.process.nodes.values()]
    .filter((node) => node.kind === 'userTask' && node.approval && skips(run, move, node))
    .map(({ id: elementId }) => ({
      code: APPROVAL_SKIPPED,
      elementId,
      message: `The instance would go on without the approval ${nameOf(run, { elementId })}.`,
    }));
}

/** Those that stand, or may, or whose job is still open. */
export const effectsAtStake = (state: InstanceState): Effect[] =>
  allEffects(state).filter(
    (effect) =>
      effect.compensates === undefined && (isStanding(effect.state) || jobOfEffect(state, effect) !== undefined),
  );

/** A second visit has a key of its own, so the receiver cannot tell that it is a repeat. */
function repeatedEffects(run: Run, move: Move): Caution[] {
  const { process, state } = run;
  const isTakenBack = (effect: Effect): boolean => {
    const job = effect.state === 'intended' || effect.state === 'absent' ? jobOfEffect(state, effect) : undefined;
    return job !== undefined && move.removals.takes(run.activation(job.activation));
  };
  const done = effectsAtStake(state).filter((effect) => !isTakenBack(effect));
  const repeated = move.placements.flatMap((placement) => {
    if (placement.isAdHoc) return [];
    const [sources, here] = [sourcesFor(run, move, placement), pathOf(state, placement.scope)];
    const wouldAnyway = (id: string): boolean =>
      id !== placement.node.id && sources.some(({ node }) => downstreamOf(process, node).has(id));
    return [
      ...done.filter(({ path }) => !areSeparateVisits(here, path)).map(({ elementId }) => elementId),
      ...(state.callsWithEffects ?? []),
    ].filter((id) => comesTo(process, placement.node, id) && !wouldAnyway(id));
  });
  return [...new Set(repeated)].map((elementId) => ({
    code: 'EFFECT_REPEATED',
    elementId,
    message: `${nameOf(run, { elementId })} has taken effect, or may, and would run again under a new operation key. A retry or a reset keeps the key.`,
  }));
}

function checkFourEyes(run: Run, move: Move, { elementId }: Caution, { by }: CommandOf<'Modify'>): void {
  const places = [...move.sources.map(({ at }) => at), ...move.placements.map(({ scope }) => scope)];
  const seenFrom = new Set([run.activation(ROOT), ...places.flatMap((place) => lineage(run.state, place))]);
  const barred = [...seenFrom].flatMap((place) => excludedFrom(run, place, elementId));
  if (!by || !isBarred(barred, by)) return;
  const message = `You may not decide ${nameOf(run, { elementId })}, so you may not go on without it. Leave this to someone else.`;
  throw new Rejected('forbidden', 'FOUR_EYES', message);
}

/** `after` is a trial on which the move has been made. It gives the guards that the command overrides. */
export function checkGuards(run: Run, move: Move, after: Run, command: CommandOf<'Modify'>): Caution[] {
  const { despite = [] } = command;
  const [approvals, stuckBefore] = [skippedApprovals(run, move), stuckJoins(run)];
  for (const approval of approvals) checkFourEyes(run, move, approval, command);
  const joins = [...stuckJoins(after)].flatMap(([name, caution]) => (stuckBefore.has(name) ? [] : caution));
  const guards = [
    ...approvals,
    ...repeatedEffects(run, move),
    ...new Map(joins.map((one) => [one.elementId, one])).values(),
  ];
  const standing = guards.filter(({ elementId }) => despite !== 'all' && !despite.includes(elementId));
  if (standing.length === 0) return guards;
  const listed = standing.slice(0, MAX_LISTED);
  const advice = `If that is what you want, name in \`despite\`: ${listed.map(({ elementId }) => `"${elementId}"`).join(', ')}.`;
  throw new Rejected('conflict', GUARDED, [...listed.map(({ message }) => message), advice].join(' '));
}
