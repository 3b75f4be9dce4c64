import { nameOf } from '../jobs/giving-up.ts';
import { Fault } from '../run/incidents.ts';
import { pathOf } from '../run/operation-key.ts';
import type { Run } from '../run/run.ts';
import type { NextUndo } from '../run/undo.ts';
import type { UndoRecord } from '../state/activation.ts';
import { effectOf, type Effect } from '../state/effects.ts';
import { must } from '../state/records.ts';

function pivotFault(run: Run, number: number, pivot: Effect, next: NextUndo): Fault {
  const [step, name] = [nameOf(run, next), nameOf(run, pivot)];
  const fault =
    pivot.state === 'applied'
      ? new Fault(
          'PIVOT_APPLIED',
          `${step} is not undone, because ${name}, the point of no return, has happened since. Complete this to go on ` +
            'without undoing, or reverse that step by hand and retry with the effect "absent".',
        )
      : new Fault(
          'PIVOT_IN_DOUBT',
          `${step} is not undone, because ${name}, the point of no return, may have happened since. Look up the key ` +
            `${pivot.operationKey}. If it did not happen, retry with the effect "absent"; if it did, complete this to go on without undoing.`,
        );
  fault.effect = number;
  return fault;
}

/**
 * Whether the next step may be undone now. It may not while an attempt of it, or of a later pivot, is still running. It
 * throws a `Fault` if a pivot in the same scope has happened since, or may have. `asAWhole` says that one handler would
 * undo it with all that is inside it.
 */
export function mayUndo(run: Run, next: NextUndo, record: UndoRecord, asAWhole: boolean): boolean {
  const { state } = run;
  const target = run.activation(next.target);
  const scope = `${target.restores?.path ?? pathOf(state, target)}/`;
  const isWithin = ({ path }: Effect): boolean => asAWhole && path.startsWith(`${record.path}/`);
  let isRunning = (state.doubts ?? [])
    .map((id) => must(run.activation(id).effect, 'effect in doubt'))
    .some((effect) => effect === record.effect || isWithin(effectOf(state, effect)));
  for (const [key, triedAt] of Object.entries(state.ledger?.pivots ?? {})) {
    if (triedAt < next.record && !asAWhole) continue;
    const pivot = effectOf(state, Number(key));
    const comesAfter = triedAt > next.record && pivot.path.startsWith(scope);
    if (pivot.compensates !== undefined || !(comesAfter || isWithin(pivot))) continue;
    if (pivot.state !== 'submitted') throw pivotFault(run, Number(key), pivot, next);
    isRunning = true;
  }
  return !isRunning;
}
