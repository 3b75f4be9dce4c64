import { encloses, isActivity, isRepeatable, waitsForEvent, type FlowNode } from '@millrace/bpmn';
import { grantsOfNextToken } from '../evolve/tokens.ts';
import type { Entry } from '../run/lifecycle.ts';
import { at, type Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import type { Grant } from '../state/grants.ts';
import { isIteration, lineage, ROOT } from '../state/instance.ts';
import { anchorAt, ofGrant } from './granting.ts';

// How grants travel with tokens, from an approval to the first step that acts on it.

export const grantsAmong = ({ state }: Run, ids: number[] = []): Grant[] =>
  ids.flatMap((id) => state.grants?.[id] ?? []);

const idsOf = (grants: Grant[]): number[] => grants.map(({ id }) => id);

export const isUsed = ({ uses, spent }: Grant): boolean => uses.length > 0 || spent === true;

export interface Held {
  grant: Grant;
  carrier: Activation;
}

/** The grants under which a step runs. Undoing needs none. */
export function grantsOver(run: Run, step: Activation): Held[] {
  const carriers = lineage(run.state, step);
  if (carriers.some(({ role }) => role === 'snapshot' || role === 'doubt')) return [];
  return carriers.flatMap((carrier) => grantsAmong(run, carrier.grants).map((grant) => ({ grant, carrier })));
}

/**
 * Coming back to an approval sets aside the earlier decision on it, and those that followed that one. Other branches may
 * still carry them, but this token could no longer be taken back with those, so they cannot be asked for again.
 */
export function grantsOnEntry(
  run: Run,
  scope: Activation,
  node: FlowNode,
  { from = [], grants = [] }: Entry,
): number[] {
  const arriving = grantsAmong(run, [
    ...new Set([...grants, ...from.flatMap(({ id }) => grantsOfNextToken(scope, id))]),
  ]);
  const earlier = idsOf(arriving.filter(({ elementId }) => encloses(run.process, node, run.node(elementId))));
  const setAside = arriving.filter(({ id, anchor }) =>
    [id, ...(anchor?.grants ?? [])].some((one) => earlier.includes(one)),
  );
  for (const grant of setAside) if (grant.anchor) run.emit({ type: 'ApprovalMoved', ...ofGrant(grant) });
  return idsOf(arriving.filter((grant) => !setAside.includes(grant)));
}

/** Those that it came with, and that nothing in it has used. */
export const unusedGrantsOf = (run: Run, activation: Activation): number[] =>
  idsOf(
    grantsAmong(run, activation.grants).filter(({ uses }) => !uses.some(({ carrier }) => carrier === activation.id)),
  );

function notePassed(run: Run, activation: Activation): void {
  const { elementId } = activation;
  const grants = grantsOver(run, activation).flatMap(({ grant }) => (grant.passed.includes(elementId) ? [] : grant.id));
  if (grants.length > 0) run.emit({ type: 'ApprovalsCarried', elementId, grants });
}

/** The grants that go on from an activation that is about to complete. */
export function handOn(run: Run, activation: Activation): number[] {
  const node = run.node(activation.elementId);
  const isWhole = !isIteration(run.state, activation);
  if (isWhole && waitsForEvent(node)) notePassed(run, activation);
  const decided = grantsAmong(run, activation.yields).filter((grant) => !isUsed(grant));
  for (const grant of isWhole ? decided : []) {
    if (grant.elementId === node.id) continue;
    const mayRepeat = grant.anchor !== undefined && isRepeatable(run.process, node);
    run.emit({ type: 'ApprovalMoved', ...ofGrant(grant), ...(mayRepeat && { anchor: anchorAt(activation) }) });
  }
  return [...unusedGrantsOf(run, activation), ...idsOf(decided)];
}

/**
 * Leaves the grants of a token that ends to the scope around it. Of the decisions on one approval, only one is kept, so
 * that a large loop does not grow the state: the oldest, which lapses first, or in a standard loop the last word.
 */
export function leaveToScope(run: Run, scope: Activation, ids: number[]): void {
  if (scope.id === ROOT || (scope.role !== 'scope' && scope.role !== 'loop')) return;
  const node = run.node(scope.elementId);
  const repeats = scope.role === 'loop' && isActivity(node) && node.loop?.kind === 'standardLoop';
  const all = grantsAmong(run, [...(scope.yields ?? []), ...ids]).filter((grant) => !isUsed(grant));
  const grants = idsOf([
    ...new Map((repeats ? all : all.toReversed()).map((grant) => [grant.elementId, grant])).values(),
  ]);
  if (grants.some((id) => !scope.yields?.includes(id))) run.emit({ type: 'ApprovalsGathered', ...at(scope), grants });
}

/**
 * After an approval was asked for again, a timer or message that came after the first decision is not waited for a
 * second time.
 */
export function isSkipped(run: Run, activation: Activation, elementId: string): boolean {
  return grantsOver(run, activation).some(({ grant }) => grant.toSkip.includes(elementId));
}
