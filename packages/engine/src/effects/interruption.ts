import { effectRoleOf, isActivity, type FlowNode } from '@millrace/bpmn';
import { createStatusJob } from '../jobs/create.ts';
import { cancelWaits } from '../run/closing.ts';
import { pathOf } from '../run/operation-key.ts';
import { about, type Run } from '../run/run.ts';
import { disarm } from '../run/timers.ts';
import { holdsCompensable } from '../run/traits.ts';
import { compensationSubProcessOf, recordUndo } from '../run/undo.ts';
import type { Activation } from '../state/activation.ts';
import { allEffects, effectOf, isStanding, jobOfEffect } from '../state/effects.ts';
import { waitsOf } from '../state/instance.ts';
import type { JobWait } from '../state/waits.ts';
import { interruptEffect } from './ledger.ts';

/** Any other step in doubt is simply compensated, but a pivot decides whether anything may be. */
export const watchesOutcome = (run: Run, job: JobWait): boolean =>
  job.statusJobType !== undefined && effectRoleOf(run.node(job.elementId)) === 'pivot';

/** Takes a job out of its step, so that its answer, or that of its status job, can still be heard. */
function keepWatching(run: Run, step: Activation, job: JobWait): void {
  const isRunning = job.status === 'running';
  cancelWaits(run, step, (wait) => wait !== job);
  disarm(run, job, isRunning ? ['startToClose', 'scheduleToClose'] : []);
  const isAsked = waitsOf(run.state, step).some((wait) => wait.kind === 'job' && wait.asksAbout === job.serial);
  run.emit({ type: 'JobInterrupted', ...about(job), activation: run.nextActivation });
  if (!isRunning && !isAsked) createStatusJob(run, job);
}

function interruptStep(run: Run, step: Activation, effect: number): void {
  const entry = effectOf(run.state, effect);
  const state = interruptEffect(run, effect);
  if (run.ending === 'atOnce') return;
  if (entry.role === 'compensable' && isStanding(state)) recordUndo(run, step);
  const job = jobOfEffect(run.state, entry);
  if (job && (job.status === 'running' || (state === 'unknown' && watchesOutcome(run, job))))
    keepWatching(run, step, job);
}

export const hasHandler = (node: FlowNode | undefined): boolean =>
  node !== undefined &&
  isActivity(node) &&
  (node.compensationHandlerId ?? compensationSubProcessOf(node)) !== undefined;

/** Whether a compensable effect stands in a sub-process that only the sub-process's own handler can undo. */
function needsOwnHandler(run: Run, scope: Activation): boolean {
  const node = run.node(scope.elementId);
  if (!hasHandler(node) || !holdsCompensable(node)) return false;
  const inside = `${pathOf(run.state, scope)}/`;
  return allEffects(run.state).some(
    ({ role, state, path, elementId, compensates }) =>
      role === 'compensable' &&
      isStanding(state) &&
      compensates === undefined &&
      path.startsWith(inside) &&
      !hasHandler(run.process.nodes.get(elementId)),
  );
}

/**
 * Called just before an activation is interrupted. What a task with an effect did, or may have done, can still be
 * compensated, however many of the scopes around it are interrupted too. A cancel keeps all that can be undone.
 */
export function keepEffects(run: Run, activation: Activation): void {
  if (activation.effect !== undefined) return interruptStep(run, activation, activation.effect);
  if (activation.role !== 'scope' || run.ending === 'atOnce') return;
  if (needsOwnHandler(run, activation)) return recordUndo(run, activation);
  const completed = Object.keys(activation.undo ?? {});
  if (run.ending === 'canceling' && completed.length > 0) recordUndo(run, activation, 'all');
  else if (completed.some((elementId) => holdsCompensable(run.node(elementId)))) recordUndo(run, activation, 'effects');
}
