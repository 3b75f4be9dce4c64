import type { Process } from '@millrace/bpmn';
import { Rejected, requireRunning, type Rejection } from '../commands/rejection.ts';
import type { CommandOf } from '../commands/types.ts';
import { behaviours } from '../elements/index.ts';
import type { Event } from '../events.ts';
import { trialOf } from '../mending/trial.ts';
import { arm } from '../run/arming.ts';
import { cancelWait } from '../run/closing.ts';
import type { Context } from '../run/context.ts';
import { Fault } from '../run/incidents.ts';
import { Run } from '../run/run.ts';
import { openWaits, type InstanceState } from '../state/instance.ts';
import { must } from '../state/records.ts';
import { labelCase } from '../tasks/labels.ts';
import { rearmings, type Rearming } from './events.ts';
import { checkGuards } from './guards.ts';
import { Move, named, type Finding } from './move.ts';
import { migratedEvent, movedEffects } from './renaming.ts';
import { checkSteps } from './steps.ts';
import { checkTokens, freedTokens } from './tokens.ts';
import { checkUndoing } from './undoing.ts';
import { hasDeadline, moveJob, moveTask } from './work.ts';

/** All that must be worked out while the instance is still on its old version. */
interface Plan {
  events: Event[];
  rearmings: Rearming[];
  /** The serials of the jobs that had a `scheduleToClose`. */
  withDeadline: Set<number>;
}

export interface Assessment {
  /** It can move if there is none. */
  obstacles: Finding[];
  notes: Finding[];
}

export type MigrationReply = { fromVersion: number; notes: Finding[] };

const MAX_LISTED = 10;

/** `attempt` runs the parts that depend on the variables, or on what is deployed. */
function carryOut(run: Run, plan: Plan, attempt: (elementId: string, part: () => void) => void): void {
  const { state } = run;
  for (const event of plan.events) run.emit(event);
  for (const serial of plan.rearmings.flatMap(({ close }) => close)) cancelWait(run, must(state.waits[serial], 'wait'));
  for (const job of openWaits(state, 'job')) moveJob(run, job, plan.withDeadline.has(job.serial));
  if (run.process.root.label) labelCase(run);
  else if (state.case?.title !== undefined || state.case?.columns) run.emit({ type: 'CaseLabeled' });
  for (const task of openWaits(state, 'task')) attempt(task.elementId, () => moveTask(run, task));
  const steps = freedTokens(run);
  // Steps that were put off have their turn first.
  if (steps.length > 0 && state.deferred.length > 0) run.emit({ type: 'Yielded', steps, continues: false });
  else for (const step of steps) run.agenda.push(step);
  for (const { host: id, arm: nodes } of plan.rearmings) {
    // A condition that holds already has fired, and may have ended this one.
    const host = state.activations[id];
    if (host && nodes.length > 0) attempt(host.elementId, () => arm(run, host, nodes));
  }
  run.changed = 'all';
}

/** A refusal must leave the instance as it was, so what can fail half way is tried on a copy first. */
function rehearse(move: Move, plan: Plan, context: Context): void {
  const needsForm = openWaits(move.state, 'task').some(({ elementId }) => 'form' in move.target(elementId));
  if (!needsForm && plan.rearmings.every(({ arm: nodes }) => nodes.length === 0)) return;
  const run = trialOf(new Run(move.to, move.state, context, behaviours));
  carryOut(run, plan, (elementId, part) => {
    try {
      part();
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      const node = move.node(move.origins.get(elementId) ?? elementId);
      move.refuse(error.code, node, `${named(node)} cannot be set up as ${move.there} has it. ${error.message}`);
    }
  });
}

function planOf(move: Move, command: CommandOf<'Migrate'>, context: Context): Plan | undefined {
  const { state, process, definition } = move;
  if (state.identity.definition.key === definition.key) {
    return move.refuse('SAME_VERSION', undefined, `It runs on ${move.there} already.`);
  }
  checkSteps(move);
  const undoRecords = checkUndoing(move);
  checkTokens(move);
  if (move.obstacles.length === 0) checkGuards(move, command);
  if (move.obstacles.length > 0) return undefined;
  const migrated = migratedEvent(move, undoRecords);
  const withDeadline = openWaits(state, 'job').filter((job) => hasDeadline(process, job));
  const plan = {
    events: [migrated, ...movedEffects(move, migrated)],
    rearmings: rearmings(move),
    withDeadline: new Set(withDeadline.map(({ serial }) => serial)),
  };
  rehearse(move, plan, context);
  return move.obstacles.length > 0 ? undefined : plan;
}

/** `run` is on the new version already, and `from` is the old one. */
export function migrate(run: Run, from: Process, command: CommandOf<'Migrate'>): void {
  requireRunning(run.state);
  const move = new Move(from, run.state, command);
  const plan = planOf(move, command, run.context);
  if (plan) {
    const reply: MigrationReply = { fromVersion: run.state.identity.definition.version, notes: move.notes };
    run.reply = () => reply;
    return carryOut(run, plan, (_, part) => part());
  }
  const { obstacles, there } = move;
  const reasons = obstacles.slice(0, MAX_LISTED).map(({ message }) => message);
  if (obstacles.length > MAX_LISTED) reasons.push(`A dry run lists ${obstacles.length - MAX_LISTED} more reasons.`);
  const refusal = `Workflow "${run.state.identity.workflowId}" cannot move to ${there}.`;
  throw new Rejected('conflict', 'CANNOT_MIGRATE', [refusal, ...reasons].join(' '));
}

/** A dry run. It changes nothing, and rejects only a mapping that does not fit the two diagrams. */
export function assessMigration(
  from: Process,
  state: InstanceState,
  command: CommandOf<'Migrate'>,
  context: Context,
): Assessment | { rejection: Rejection } {
  try {
    const move = new Move(from, state, command);
    if (state.status === 'running') planOf(move, command, context);
    else move.refuse('WORKFLOW_CLOSED', undefined, `It is ${state.status}, and can no longer be changed.`);
    return { obstacles: move.obstacles, notes: move.obstacles.length > 0 ? [] : move.notes };
  } catch (error) {
    if (error instanceof Rejected) return { rejection: error.rejection };
    throw error;
  }
}
