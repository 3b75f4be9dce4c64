import { type FlowNode } from '@millrace/bpmn';
import { Rejected } from '../commands/rejection.ts';
import type { CommandOf } from '../commands/types.ts';
import { areSeparateVisits } from '../effects/guards.ts';
import type { Caution } from '../events.ts';
import { nameOf } from '../jobs/giving-up.ts';
import { pathOf } from '../run/operation-key.ts';
import type { Run } from '../run/run.ts';
import { allEffects, isStanding } from '../state/effects.ts';
import { keyNameOf, lineage, ROOT } from '../state/instance.ts';
import { getOwn } from '../state/records.ts';
import { excludedFrom } from '../tasks/four-eyes.ts';
import { stuckJoins } from './joins.ts';
import { isPast, sourcesFor, type Move } from './move.ts';
import type { Placement } from './placements.ts';
import { comesTo, downstreamOf } from './reach.ts';

// What a move must not do by accident. The operator overrides a guard by naming its element, and the history says so.

export const GUARDED = 'GUARDED';

const APPROVAL_SKIPPED = 'APPROVAL_SKIPPED';
const MAX_LISTED = 10;

/** A token that is past an approval may go on along its own branch, and any token may go back to where one has been. */
function getsRound(run: Run, move: Move, placement: Placement, approval: FlowNode): boolean {
  const { node, scope, toOpen } = placement;
  if (placement.isAdHoc || !isPast(run, placement, approval)) return false;
  const sources = sourcesFor(run, move, placement);
  if (sources.some((source) => isPast(run, source, approval) && comesTo(run.process, source.node, node.id)))
    return false;
  const hasBeenThere = toOpen.length === 0 && getOwn(scope.visits, keyNameOf(run.state, node.id)) !== undefined;
  return !hasBeenThere || sources.some((source) => source.node === approval);
}

function skips(run: Run, move: Move, approval: FlowNode): boolean {
  const { sources, placements } = move;
  const leadsToIt = ({ node }: { node: FlowNode }): boolean => comesTo(run.process, node, approval.id);
  const isDropped = placements.length === 0 ? sources.some(leadsToIt) : sources.some(({ node }) => node === approval);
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

/** A second visit has a key of its own, so the receiver cannot tell that it is a repeat. */
function repeatedEffects(run: Run, move: Move): Caution[] {
  const { process, state } = run;
  const done = allEffects(state).filter(
    (effect) => (isStanding(effect.state) || effect.state === 'submitted') && effect.compensates === undefined,
  );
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
    message: `${nameOf(run, { elementId })} has taken effect, or may have, and would run again under a new operation key. A retry or a reset keeps the key.`,
  }));
}

function checkFourEyes(run: Run, move: Move, { elementId }: Caution, { by }: CommandOf<'Modify'>): void {
  const places = [...move.sources.map(({ at }) => at), ...move.placements.map(({ scope }) => scope)];
  const seenFrom = new Set([run.activation(ROOT), ...places.flatMap((place) => lineage(run.state, place))]);
  const barred = [...seenFrom].flatMap((place) => excludedFrom(run, place, elementId));
  if (!barred.some((id) => id === by?.id || id === by?.for?.id)) return;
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
