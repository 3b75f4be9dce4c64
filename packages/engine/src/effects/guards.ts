import { nameOf } from '../jobs/giving-up.ts';
import { Fault } from '../run/incidents.ts';
import { pathOf } from '../run/operation-key.ts';
import type { Run } from '../run/run.ts';
import type { NextUndo } from '../run/undo.ts';
import type { UndoRecord } from '../state/activation.ts';
import { effectOf, isStanding, jobOfEffect, type Effect } from '../state/effects.ts';
import { must } from '../state/records.ts';

const IF_COMPLETED =
  'Then nothing more is undone, and the workflow goes on from where it began to compensate, not from that step.';

function pivotFault(run: Run, number: number, pivot: Effect, next: NextUndo): Fault {
  const [step, name] = [nameOf(run, next), nameOf(run, pivot)];
  const isRunning = jobOfEffect(run.state, pivot)?.status === 'running';
  const advice = isRunning ? 'A worker had it when this was raised: once that attempt is over, look' : 'Look';
  const fault =
    pivot.state === 'applied'
      ? new Fault(
          'PIVOT_APPLIED',
          `${step} is not undone, because ${name}, the point of no return, has happened since. Reverse that step by hand ` +
            `and retry with the effect "absent", or complete this. ${IF_COMPLETED}`,
        )
      : new Fault(
          'PIVOT_IN_DOUBT',
          `${step} is not undone, because ${name}, the point of no return, may have happened since. ${advice} up the key ` +
            `${pivot.operationKey}. If it did not happen, retry with the effect "absent"; if it did, complete this. ${IF_COMPLETED}`,
        );
  fault.effect = number;
  fault.owner = run.process.nodes.get(pivot.elementId)?.owner;
  return fault;
}

/** Whether two paths lead through different visits to one element, such as two iterations of a loop. */
export function areSeparateVisits(one: string, other: string): boolean {
  const [steps, others] = [one.split('/'), other.split('/')];
  const fork = steps.findIndex((step, depth) => step !== others[depth]);
  const elementAt = (path: string[]): string | undefined => path[fork]?.replace(/#\d+$/, '');
  return fork >= 0 && elementAt(steps) === elementAt(others);
}

/**
 * Whether the next step may be undone now. It may not while an attempt of it, or of its handler, is still running, nor
 * while a later pivot may yet happen. It throws a `Fault` if a later pivot has happened, or may have. `asAWhole` says
 * that one handler would undo it with all that is inside it.
 */
export function mayUndo(run: Run, next: NextUndo, record: UndoRecord, asAWhole: boolean): boolean {
  const { state } = run;
  const target = run.activation(next.target);
  const scope = target.restores?.path ?? pathOf(state, target);
  const isWithin = ({ path }: Effect): boolean =>
    path.startsWith(asAWhole ? `${record.path}/` : `${record.path}/undo/`);
  let mustWait = (state.doubts ?? [])
    .map((id) => must(run.activation(id).effect, 'effect in doubt'))
    .some((effect) => effect === record.effect || isWithin(effectOf(state, effect)));
  for (const [key, triedAt] of Object.entries(state.ledger?.pivots ?? {})) {
    if (triedAt < next.record && !asAWhole) continue;
    const pivot = effectOf(state, Number(key));
    const comesAfter = triedAt > next.record && !areSeparateVisits(scope, pivot.path);
    if (pivot.compensates !== undefined || !(comesAfter || isWithin(pivot))) continue;
    if (isStanding(pivot.state)) throw pivotFault(run, Number(key), pivot, next);
    mustWait ||= jobOfEffect(state, pivot) !== undefined;
  }
  return !mustWait;
}
