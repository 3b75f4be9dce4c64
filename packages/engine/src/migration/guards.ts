import type { FlowNode, Process } from '@millrace/bpmn';
import type { CommandOf } from '../commands/types.ts';
import { areSeparateVisits } from '../effects/guards.ts';
import { effectsAtStake } from '../mending/guards.ts';
import { isPast } from '../mending/move.ts';
import { isInFlow, type Place } from '../mending/places.ts';
import { comesTo, downstreamOf } from '../mending/reach.ts';
import { pathOf } from '../run/operation-key.ts';
import { Reading } from '../run/reading.ts';
import type { Activation } from '../state/activation.ts';
import { isEmpty, must } from '../state/records.ts';
import { excludedFrom, isBarred } from '../tasks/four-eyes.ts';
import { stepOpenedUp } from './branches.ts';
import { named, type Move } from './move.ts';

// Another version, or a mapping, can put a token elsewhere as surely as a move does. So it is guarded as a move is.

interface Token {
  at: Activation;
  before: Place;
  after: Place;
}

function onFlow(process: Process, id: string | undefined): Place {
  const flow = must(process.flows.get(id ?? ''), 'flow of a token');
  return { flow, node: must(process.nodes.get(flow.targetId), 'target of a flow') };
}

function tokensOf(move: Move): Token[] {
  return Object.values(move.state.activations).flatMap((at): Token[] => {
    if (!isInFlow(move, at)) return [];
    const flows = Object.keys(at.tokens ?? {});
    if (flows.length + at.children.length === 0)
      return [{ at, before: { node: move.node(at.elementId) }, after: { node: move.target(at.elementId) } }];
    return flows.map((id) => ({ at, before: onFlow(move.process, id), after: onFlow(move.to, move.mapping.get(id)) }));
  });
}

const isYetToEnter = (process: Process, { node, flow }: Place, id: string): boolean =>
  (flow !== undefined && node.id === id) || downstreamOf(process, node).has(id);

function checkEffects(move: Move, tokens: Token[]): void {
  const { process, to, state, there } = move;
  const calls = (state.callsWithEffects ?? []).map((elementId) => ({ elementId, path: '' }));
  const paths = new Map<string, string[]>();
  for (const { elementId, path } of [...effectsAtStake(state), ...calls]) {
    if (!paths.has(elementId)) paths.set(elementId, []);
    paths.get(elementId)?.push(path);
  }
  for (const [id, visits] of paths) {
    const other = move.counterpart(id);
    const meetsAgain = ({ at, before, after }: Token): boolean =>
      other !== undefined &&
      isYetToEnter(to, after, other.id) &&
      !isYetToEnter(process, before, id) &&
      visits.some((path) => !areSeparateVisits(pathOf(state, at), path));
    if (!other || !tokens.some(meetsAgain)) continue;
    const node = move.node(id);
    const what = `${named(node)} has taken effect, or may, and in ${there} it`;
    // A version that draws a way back to the step means it to be repeated.
    if (downstreamOf(to, other).has(other.id)) move.note('EFFECT_MAY_REPEAT', node, `${what} can be come to again.`);
    else {
      const mend = 'Let the instance get further first, or map the step to null if that is another step.';
      move.refuse('EFFECT_REPEATED', node, `${what} would run again under a new operation key. ${mend}`);
    }
  }
}

const isApproval = (node: FlowNode | undefined): node is FlowNode =>
  node?.kind === 'userTask' && node.approval !== undefined;

const distinctFromOf = (node: FlowNode): string[] => (node.kind === 'userTask' && node.approval?.distinctFrom) || [];

/** A mapping that leads away from the approval of the same id does not make that one go away. */
function counterpartsOf(move: Move, approvals: FlowNode[], { id }: FlowNode): FlowNode[] {
  const namesake = approvals.some((one) => move.mapping.get(one.id) === id) ? undefined : move.to.nodes.get(id);
  return [move.counterpart(id), namesake].filter(isApproval);
}

function checkDecision(move: Move, tokens: Token[], approval: FlowNode, other: FlowNode | undefined): void {
  const past = tokens.filter(({ before }) => isPast(move, before, approval));
  // The iterations of a loop would all say the same.
  const places = new Map(past.map((token) => [`${token.before.node.id} ${token.after.node.id}`, token]));
  for (const { before, after } of places.values()) {
    const step = stepOpenedUp(move, { before: before.node, after: after.node }, { before: approval, after: other });
    if (!step) continue;
    const what = `In ${move.there} it could get from ${named(before.node)} to ${named(step)}, round the way that ${named(approval)} was decided.`;
    move.refuse('APPROVAL_SKIPPED', approval, `${what} Map it to a step of its own branch, or move the token.`);
  }
}

function checkApprovals(move: Move, tokens: Token[], { by, mapping }: CommandOf<'Migrate'>): void {
  const { process, to, there } = move;
  const ahead = new Reading(to, move.state);
  const approvals = [...process.nodes.values()].filter(isApproval);
  for (const node of approvals) {
    const others = counterpartsOf(move, approvals, node);
    checkDecision(move, tokens, node, others[0]);
    const coming = tokens.filter(({ before }) => comesTo(process, before.node, node.id) && !isPast(move, before, node));
    const isDropped = coming.some(({ after }) => !others.some(({ id }) => comesTo(to, after.node, id)));
    const what = `In ${there} it would go on without the approval ${named(node)}`;
    if (coming.some(({ after }) => others.some((other) => isPast(ahead, after, other)))) {
      const mend = 'Let that be decided first, or move the token.';
      move.refuse('APPROVAL_SKIPPED', node, `${what}, which would lie behind it. ${mend}`);
    } else if (isDropped) move.note('APPROVAL_DROPPED', node, `${what}.`);

    const barsFewer = distinctFromOf(node).some((id) =>
      others.some((other) => !distinctFromOf(other).includes(move.mapping.get(id) ?? id)),
    );
    if (!by || !(isDropped || (coming.length > 0 && barsFewer) || !isEmpty(mapping))) continue;
    const barred = tokens.flatMap(({ at }) => excludedFrom(move, at, node.id));
    if (!isBarred(barred, by)) continue;
    const why = `You may not decide ${named(node)}, so you may not edit the mapping, or choose a version that asks less.`;
    move.refuse('FOUR_EYES', node, `${why} Leave this to someone else.`);
  }
}

/** Once every token has a place. */
export function checkGuards(move: Move, command: CommandOf<'Migrate'>): void {
  const tokens = tokensOf(move);
  checkEffects(move, tokens);
  checkApprovals(move, tokens, command);
}
