import type { JobDefinition } from '@millrace/bpmn';
import { dependsOnGrant } from '../approvals/using.ts';
import { addEffect, earlierEffect, inheritDoubt, undoesDoubt, undoingOf } from '../effects/ledger.ts';
import { Evaluator } from '../run/expressions.ts';
import { operationKeyOf } from '../run/operation-key.ts';
import { at, type Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { effectCount } from '../state/effects.ts';
import { findWait } from '../state/instance.ts';
import type { Position } from '../state/position.ts';
import { isEmpty, must } from '../state/records.ts';
import type { JobFacts, JobWait } from '../state/waits.ts';
import { armDeadline, armOffer } from './deadlines.ts';

const MAX_PRIORITY = 999_999_999;

function priorityOf(run: Run, evaluator: Evaluator, { priority }: JobDefinition, elementId: string): number {
  const source = priority ?? run.state.identity.priority ?? run.process.root.priority ?? 0;
  if (typeof source === 'number') return source;
  return evaluator.typed(source, `the priority of "${elementId}"`, 'a whole number of up to nine digits', (value) =>
    typeof value === 'number' && Number.isInteger(value) && Math.abs(value) <= MAX_PRIORITY ? value : undefined,
  );
}

function open(run: Run, activation: Activation, facts: JobFacts): JobWait {
  const owner = run.newWait(activation);
  run.emit({ type: 'JobCreated', ...owner, ...facts });
  return must(findWait(run.state, 'job', owner.serial), 'new job');
}

export function createJob(run: Run, activation: Activation, definition: JobDefinition, position?: Position): void {
  const { state } = run;
  const { elementId } = activation;
  const { effect, headers, timeouts } = definition;
  const { heartbeatMs, ...deadlines } = timeouts;
  const evaluator = new Evaluator(run, activation);
  const jobType = evaluator.name(definition.type, `the job type of "${elementId}"`);
  const maxAttempts = evaluator.count(definition.retry.maxAttempts, `the retries of "${elementId}"`, 0);
  const priority = priorityOf(run, evaluator, definition, elementId);
  const statusJobType =
    effect?.statusJobType && evaluator.name(effect.statusJobType, `the status job of "${elementId}"`);
  const undoing = undoingOf(state, activation);
  const earlier = effect && earlierEffect(run, activation);
  const operationKey = operationKeyOf(state, activation, position && `${position.stage}/${position.index}`);
  const isApproved = state.grants !== undefined && dependsOnGrant(run, activation, position);
  const job = open(run, activation, {
    jobType,
    operationKey,
    maxAttempts: Math.max(1, maxAttempts),
    ...(!isEmpty(headers) && { headers }),
    ...undoing,
    ...(undoing.compensates !== undefined && undoesDoubt(state, activation) && { inDoubt: true }),
    ...(position && { position }),
    ...(priority !== 0 && { priority }),
    ...(heartbeatMs !== undefined && { heartbeatMs }),
    ...((effect !== undefined || isApproved || Object.values(deadlines).some(Boolean)) && { tracked: true }),
    ...(effect && { effect: earlier ?? effectCount(state) }),
    ...(statusJobType && { statusJobType }),
  });
  if (earlier !== undefined) run.emit({ type: 'EffectResumed', ...at(activation), effect: earlier, job: job.serial });
  else if (effect) addEffect(run, activation, { serial: job.serial, state: 'intended', ...undoing });
  inheritDoubt(run, job);
  armDeadline(run, job, 'scheduleToClose');
  if (job.status === 'held') createStatusJob(run, job);
  else armOffer(run, job);
}

/** Asks what became of a doubtful job. It is a job of its own, with that job's key and retry policy. */
export function createStatusJob(run: Run, doubtful: JobWait): void {
  const { statusJobType, operationKey, maxAttempts, headers, compensates, inDoubt, priority, heartbeatMs } = doubtful;
  const job = open(run, run.activation(doubtful.activation), {
    jobType: must(statusJobType, 'type of the status job'),
    operationKey,
    maxAttempts,
    ...(headers && { headers }),
    ...(compensates !== undefined && { compensates }),
    ...(inDoubt && { inDoubt }),
    ...(priority !== undefined && { priority }),
    ...(heartbeatMs !== undefined && { heartbeatMs }),
    tracked: true,
    asksAbout: doubtful.serial,
  });
  armOffer(run, job);
}
