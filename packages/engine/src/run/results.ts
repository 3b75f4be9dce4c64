import { isActivity } from '@millrace/bpmn';
import type { Json } from '@millrace/feel';
import { progressOf } from '../evolve/loops.ts';
import type { Activation } from '../state/activation.ts';
import { childrenOf, parentOf } from '../state/instance.ts';
import { partNames, readParts } from '../state/parts.ts';
import { holds, lookUp } from '../state/variables.ts';
import type { Context } from './context.ts';
import type { Reading } from './reading.ts';

type Reader = Reading & { context: Pick<Context, 'limits'> };

/** The results in the order of the collection, with null for each iteration that has not finished. */
export function resultsOf(run: Reader, body: Activation): Json[] {
  const { started, total = 0 } = progressOf(run.state, body.id);
  const unfinished = new Set(childrenOf(run.state, body).map(({ visit }) => visit - 1));
  const finished = Array.from({ length: started }, (_, index) => index).filter((index) => !unfinished.has(index));
  const values = readParts(
    run.state,
    finished.map((index) => partNames.result(body.id, index)),
  );
  // A cardinality can be any number, but no instance runs more iterations than its history has events.
  const results: Json[] = Array.from(
    { length: Math.max(started, Math.min(total, run.context.limits.historyEvents)) },
    () => null,
  );
  for (const [position, index] of finished.entries()) results[index] = values[position] ?? null;
  return results;
}

/** A list that is both gone through and replaced keeps its old value until the loop ends. */
function gathersInto(run: Reader, body: Activation, name: string): boolean {
  const node = run.node(body.elementId);
  const loop = isActivity(node) ? node.loop : undefined;
  if (loop?.kind !== 'multiInstance' || loop.output?.collection !== name) return false;
  return !('collection' in loop.source && loop.source.collection.source.trim() === name);
}

/**
 * A variable as an expression sees it. Inside an iteration that includes the results so far, which are put together
 * only when they are asked for: as a stored variable they would make each iteration cost more than the one before.
 */
export function readVariable(run: Reader, from: Activation, name: string): Json | undefined {
  let scope: Activation | undefined = from;
  while (scope && !holds(scope, name)) {
    scope = parentOf(run.state, scope);
    if (scope?.role === 'loop' && gathersInto(run, scope, name)) return resultsOf(run, scope);
  }
  return lookUp(run.state, scope, name);
}
