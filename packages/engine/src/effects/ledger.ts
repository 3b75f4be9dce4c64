import { effectRoleOf } from '@millrace/bpmn';
import type { Json } from '@millrace/feel';
import { cancelWaits } from '../run/closing.ts';
import { operationKeyOf, pathOf } from '../run/operation-key.ts';
import { at, type Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { effectCount, effectOf, isDoubtful, isStanding, type Effect, type EffectState } from '../state/effects.ts';
import { lineage, type InstanceState } from '../state/instance.ts';
import { readUndoRecord } from '../state/parts.ts';
import { must } from '../state/records.ts';
import type { JobWait } from '../state/waits.ts';

/** A compensation that waits for an effect, or is parked because of it, looks again. */
function reviewCompensations(run: Run, changed?: number): void {
  for (const activation of Object.values(run.state.activations)) {
    if (activation.role !== 'compensation') continue;
    if (changed !== undefined)
      cancelWaits(run, activation, (wait) => wait.kind === 'incident' && wait.effect === changed);
    run.settleLater(activation.id);
  }
}

function change(run: Run, effect: number, state: EffectState, details: { receipt?: Json; interrupted?: true }): void {
  const { path: _path, record: _record, job: _job, ...entry } = effectOf(run.state, effect);
  run.emit({ type: 'EffectChanged', effect, ...entry, state, ...details });
  if (entry.role === 'pivot') reviewCompensations(run, effect);
}

/** Does nothing for a job that has no effect. */
export function setEffect(run: Run, effect: number | undefined, state: EffectState, receipt?: Json): void {
  if (effect === undefined) return;
  if (receipt !== undefined) change(run, effect, state, { receipt });
  else if (effectOf(run.state, effect).state !== state) change(run, effect, state, {});
}

/** If a run that came from a reset is interrupted before it has an answer of its own, what an earlier one did must still be undone. */
export function inheritDoubt(run: Run, { effect, operationKey }: JobWait): void {
  if (run.state.reset?.standing?.includes(operationKey)) setEffect(run, effect, 'unknown');
}

/** Its step is being interrupted. It gives the state that this leaves it in. */
export function interruptEffect(run: Run, effect: number): EffectState {
  const { state: before } = effectOf(run.state, effect);
  const state = before === 'submitted' ? 'unknown' : before === 'intended' ? 'absent' : before;
  const isNews = state !== before || isStanding(state) || run.state.ledger?.pivots[effect] !== undefined;
  if (isNews) change(run, effect, state, { interrupted: true });
  return state;
}

/** Opens the entry of a task with `millrace:effect`. */
export function addEffect(
  run: Run,
  step: Activation,
  entry: Pick<Effect, 'serial' | 'state' | 'compensates'> & { receipt?: Json },
): void {
  const { state } = run;
  const role = must(effectRoleOf(run.node(step.elementId)), 'role of the effect');
  const place = { ...at(step), operationKey: operationKeyOf(state, step), path: pathOf(state, step) };
  run.emit({ type: 'EffectChanged', effect: effectCount(state), ...place, role, since: run.now, ...entry });
}

/** The effect that this very step began before it was interrupted. Only a compensation handler ever runs twice. */
export function earlierEffect(run: Run, step: Activation): number | undefined {
  const interrupted = Object.keys(run.state.ledger?.interrupted ?? {}).map(Number);
  if (interrupted.length === 0 || undoingOf(run.state, step).compensates === undefined) return undefined;
  const path = pathOf(run.state, step);
  return interrupted.find((number) => effectOf(run.state, number).path === path);
}

/** What the compensation handler around a step undoes, if there is one. */
const restoredFor = (state: InstanceState, step: Activation): Activation['restores'] =>
  lineage(state, step).find((activation) => activation.restores)?.restores;

export function undoingOf(state: InstanceState, step: Activation): { compensates?: string } {
  const restores = restoredFor(state, step);
  return restores ? { compensates: restores.operationKey } : {};
}

export function undoesDoubt(state: InstanceState, step: Activation): boolean {
  const restores = restoredFor(state, step);
  const effect = restores && readUndoRecord(state, restores.record).effect;
  return effect !== undefined && isDoubtful(effectOf(state, effect).state);
}

/** Nothing more will be learnt about an interrupted job. */
export function closeDoubt(run: Run, { activation }: { activation: number }): void {
  const doubt = run.activation(activation);
  cancelWaits(run, doubt);
  run.emit({ type: 'DoubtClosed', ...at(doubt) });
  reviewCompensations(run);
}

/** The activation that still watches an interrupted effect. */
export const doubtAbout = (run: Run, effect: number): number | undefined =>
  run.state.doubts?.find((id) => run.activation(id).effect === effect);
