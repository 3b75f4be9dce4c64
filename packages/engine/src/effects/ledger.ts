import type { Json } from '@millrace/feel';
import { cancelWaits } from '../run/closing.ts';
import { at, type Run } from '../run/run.ts';
import { effectOf, type EffectState } from '../state/effects.ts';

/** A compensation that waits for an effect, or is parked because of it, looks again. */
function reviewCompensations(run: Run, changed?: number): void {
  for (const activation of Object.values(run.state.activations)) {
    if (activation.role !== 'compensation') continue;
    if (changed !== undefined)
      cancelWaits(run, activation, (wait) => wait.kind === 'incident' && wait.effect === changed);
    run.settleLater(activation.id);
  }
}

/** Does nothing for a job that has no effect. */
export function setEffect(run: Run, effect: number | undefined, state: EffectState, receipt?: Json): void {
  if (effect === undefined) return;
  const { path: _path, record: _record, ...entry } = effectOf(run.state, effect);
  if (entry.state === state && receipt === undefined) return;
  run.emit({ type: 'EffectChanged', effect, ...entry, state, ...(receipt !== undefined && { receipt }) });
  if (entry.role === 'pivot') reviewCompensations(run, effect);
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
