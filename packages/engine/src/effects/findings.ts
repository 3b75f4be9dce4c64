import { effectRoleOf } from '@millrace/bpmn';
import type { JsonObject } from '@millrace/feel';
import { Rejected } from '../commands/rejection.ts';
import type { CommandOf } from '../commands/types.ts';
import { at, type Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { effectOf, jobOfEffect } from '../state/effects.ts';
import type { IncidentWait } from '../state/waits.ts';
import { addEffect, closeDoubt, doubtAbout, earlierEffect, setEffect, undoingOf } from './ledger.ts';

// What a person says about an effect, outright or by the way in which they resolve an incident.

type Resolution = CommandOf<'ResolveIncident'>;

export function checkFinding(run: Run, { effect, retry }: IncidentWait, resolution: Resolution): void {
  if (resolution.effect === undefined) return;
  if (effect === undefined || (resolution.action === 'complete' && retry.stage === 'job')) {
    const why = effect === undefined ? 'this incident is not about one' : 'completing a step says that it took effect';
    throw new Rejected('invalid', 'EFFECT_NOT_EXPECTED', `Leave out \`effect\`: ${why}.`);
  }
  const job = jobOfEffect(run.state, effectOf(run.state, effect));
  if (resolution.effect === 'absent' && job?.status === 'running') {
    const message = `The worker "${job.handOut?.worker}" is still at this step, so it may yet take effect. Wait until it answers or times out.`;
    throw new Rejected('conflict', 'ATTEMPT_RUNNING', message);
  }
}

/**
 * Sending an unknown pivot down an error path says that it did not happen, and giving up a compensation for its sake says
 * that it did. Any other step stays in doubt, and so is compensated to be safe.
 */
export function takeFinding(run: Run, { effect, retry }: IncidentWait, { action, ...said }: Resolution): void {
  if (effect === undefined) return;
  const entry = effectOf(run.state, effect);
  const job = jobOfEffect(run.state, entry);
  const isOpenQuestion = entry.role === 'pivot' && entry.state === 'unknown' && job?.status !== 'running';
  const isOwnIncident = retry.stage === 'job';
  const isWaived = action === 'complete' && !isOwnIncident && (!job || job.interrupted);
  const implied = action === 'throw' && isOwnIncident ? 'absent' : isWaived ? 'applied' : 'unknown';
  const finding = said.effect ?? (isOpenQuestion ? implied : 'unknown');
  if (finding === 'unknown') return;
  setEffect(run, effect, finding);
  const activation = doubtAbout(run, effect);
  if (activation !== undefined) closeDoubt(run, { activation });
}

/** A task with an effect that is completed before it had a job was done by hand, and counts like any other. */
export function applyByHand(run: Run, step: Activation, receipt: JsonObject): void {
  if (step.role !== 'step' || !effectRoleOf(run.node(step.elementId))) return;
  const effect = earlierEffect(run, step);
  if (effect === undefined) {
    return addEffect(run, step, {
      serial: run.newWait(step).serial,
      state: 'applied',
      receipt,
      ...undoingOf(run.state, step),
    });
  }
  run.emit({ type: 'EffectResumed', ...at(step), effect });
  setEffect(run, effect, 'applied', receipt);
}
