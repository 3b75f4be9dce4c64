import type { Process } from '@millrace/bpmn';
import type { Json } from '@millrace/feel';
import { answerThrow, catchFromChild, endChild } from './commands/children.ts';
import { cancelInstance, continueInstance, terminateInstance } from './commands/control.ts';
import { terminateByForce } from './commands/force.ts';
import { resolveIncident } from './commands/incidents.ts';
import { completeJob, failJob, handOutJob, returnJob, throwFromJob } from './commands/jobs.ts';
import { deliver, signalInstance, updateInstance } from './commands/messages.ts';
import { Rejected, type Rejection } from './commands/rejection.ts';
import { firstEvent, start, withStartEvent } from './commands/start.ts';
import { claimTask, completeTask, delegateTask, reassignTask, releaseTask, scheduleTask } from './commands/tasks.ts';
import { fireTimer } from './commands/timers.ts';
import type { Command, Start } from './commands/types.ts';
import { successorOf } from './elements/continue-as-new.ts';
import { behaviours } from './elements/index.ts';
import { evolve, type Recorded } from './evolve/evolve.ts';
import { followUpsOf, type FollowUp } from './hosting/follow-ups.ts';
import { modifyInstance } from './mending/modify.ts';
import { fireTimersNow, rescheduleTimers } from './mending/timers.ts';
import { migrate } from './migration/migrate.ts';
import { resumeAfterReset } from './reset/resume.ts';
import { drain } from './run/agenda.ts';
import type { Context } from './run/context.ts';
import { Run } from './run/run.ts';
import { reviewAttributes } from './search/attributes.ts';
import type { InstanceState } from './state/instance.ts';
import { must } from './state/records.ts';
import { reviewTasks } from './tasks/review.ts';

export interface Accepted extends Recorded {
  /** The state with the events applied. */
  state: InstanceState;
  followUps: FollowUp[];
  /** It has continued as new. The host must commit this start of the next run together with these events. */
  successor?: Start;
  /** The result of an update. */
  reply?: Json;
}

export type Decided = Accepted | { rejection: Rejection };

function handle(run: Run, process: Process, command: Command): void {
  switch (command.type) {
    case 'Start':
      return start(run, command);
    case 'HandOutJob':
      return handOutJob(run, command);
    case 'ReturnJob':
      return returnJob(run, command);
    case 'CompleteJob':
      return completeJob(run, command);
    case 'FailJob':
      return failJob(run, command);
    case 'ThrowFromJob':
      return throwFromJob(run, command);
    case 'CompleteTask':
      return completeTask(run, command);
    case 'ClaimTask':
      return claimTask(run, command);
    case 'ReleaseTask':
      return releaseTask(run, command);
    case 'ReassignTask':
      return reassignTask(run, command);
    case 'DelegateTask':
      return delegateTask(run, command);
    case 'ScheduleTask':
      return scheduleTask(run, command);
    case 'FireTimer':
      return fireTimer(run, command);
    case 'FireTimersNow':
      return fireTimersNow(run, command);
    case 'RescheduleTimers':
      return rescheduleTimers(run, command);
    case 'Deliver':
      return deliver(run, command);
    case 'ResolveIncident':
      return resolveIncident(run, command);
    case 'Modify':
      return modifyInstance(run, command);
    case 'Reset':
      return resumeAfterReset(run, command);
    case 'Migrate':
      return migrate(run, process, command);
    case 'Signal':
      return signalInstance(run, command);
    case 'Update':
      return updateInstance(run, command);
    case 'Cancel':
      return cancelInstance(run, command);
    case 'Terminate':
      return terminateInstance(run, command);
    case 'Continue':
      return continueInstance(run);
    case 'EndChild':
      return endChild(run, command);
    case 'CatchFromChild':
      return catchFromChild(run, command);
    case 'AnswerThrow':
      return answerThrow(run, command);
  }
}

function carryOut(run: Run, process: Process, command: Command): void {
  if (command.type === 'Terminate' && command.byForce) return terminateByForce(run);
  handle(run, process, command);
  drain(run);
  reviewTasks(run);
  reviewAttributes(run);
}

function newRun(process: Process, state: InstanceState | undefined, command: Command, context: Context): Run {
  const diagram = command.type === 'Migrate' ? command.process : process;
  if (command.type !== 'Start') return new Run(diagram, must(state, 'state to decide on'), context, behaviours);
  const started = firstEvent(process, command);
  const run = new Run(process, evolve(undefined, started, context.now), context, behaviours);
  run.events.push(started);
  return run;
}

/**
 * Turns a command into events, and applies them in place to `state`, which the caller must own. A rejection leaves the
 * state as it was. Anything thrown, such as `PartsNeeded`, leaves it half changed: throw that copy away.
 */
export function decide(
  process: Process,
  state: InstanceState | undefined,
  command: Command,
  context: Context,
): Decided {
  try {
    const aimed = command.type === 'Start' ? withStartEvent(process, command, context) : command;
    const run = newRun(process, state, aimed, context);
    carryOut(run, process, aimed);
    const { events, now: at } = run;
    const followUps = followUpsOf(context.instanceKey, run.state, events);
    return { at, events, state: run.state, followUps, successor: successorOf(run.state, events), reply: run.reply?.() };
  } catch (error) {
    if (error instanceof Rejected) return { rejection: error.rejection };
    throw error;
  }
}
