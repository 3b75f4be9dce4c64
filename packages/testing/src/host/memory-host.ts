import { addDuration, parseInstant } from '@millrace/bpmn';
import { Rejected, type ResetPlan, type ResetPoint } from '@millrace/engine';
import type { DefinitionRef, InstanceCommand, MigrationReply, Overrides, Resource, Wait, Who } from '@millrace/engine';
import type { Json, JsonObject } from '@millrace/feel';
import type { Deployment } from './deployments.ts';
import type { Instance, OpenWait } from './instances.ts';
import type { Publication } from './messages.ts';
import { Refusal } from './refusal.ts';
import type { StartTimer } from './start-events.ts';
import { Switchboard, type SwitchboardOptions } from './switchboard.ts';

export const DEFAULT_CLOCK = '2030-01-01T00:00:00Z';

export interface HostOptions extends SwitchboardOptions {
  /** Where the virtual clock starts. Defaults to 2030-01-01T00:00:00Z. */
  clock?: string;
  /**
   * Follow-ups and timers that one call may set off. Defaults to 100,000. Instances that start each other without end
   * pass no limit of their own, and only this stops them.
   */
  maxCommands?: number;
}

export interface StartOptions {
  /** Defaults to the process's id and a count, as in `order-1`. */
  workflowId?: string;
  /** Defaults to the latest. */
  version?: number;
  /** Who starts it. */
  starter?: Who;
  /** Durations. When one is up, the workflow is cancelled, and ends `timedOut`. */
  timeouts?: { execution?: string; run?: string };
}

interface Alarm {
  dueAt: number;
  ring(): void;
}

/**
 * The engine in memory, on a virtual clock. Each call returns once nothing more can happen without outside input, and
 * throws a `Refusal` if the server would refuse it. The host keeps the values that it is given: do not change them.
 */
export class MemoryHost {
  readonly maxCommands: number;
  private clock: number;
  private readonly board: Switchboard;

  constructor(options: HostOptions = {}) {
    this.clock = parseInstant(options.clock ?? DEFAULT_CLOCK);
    this.board = new Switchboard(() => this.clock, options);
    this.maxCommands = options.maxCommands ?? 100_000;
  }

  /** Milliseconds since 1970. */
  get now(): number {
    return this.clock;
  }

  /** Oldest first. */
  instances(): Instance[] {
    return this.board.instances.all();
  }

  instance(instanceKey: string): Instance | undefined {
    return this.board.instances.find({ instanceKey });
  }

  latestRun(workflowId: string): Instance | undefined {
    return this.board.instances.find({ workflowId });
  }

  /** What the instances wait for, oldest first. */
  waits<Kind extends Wait['kind']>(...kinds: Kind[]): OpenWait<Kind>[] {
    return this.board.instances.waits(...kinds);
  }

  wait<Kind extends Wait['kind']>(kind: Kind, key: string): OpenWait<Kind> | undefined {
    return this.board.instances.wait(kind, key);
  }

  isDeployed(processId: string): boolean {
    return this.board.deployments.definition(processId) !== undefined;
  }

  deploy(resources: Resource[]): Deployment {
    const { added, ...deployment } = this.board.deployments.deploy(resources, this.clock);
    for (const process of added) this.board.startEvents.replace(process, this.clock);
    this.runUntil(this.clock);
    return deployment;
  }

  start(processId: string, variables: JsonObject = {}, { version, ...options }: StartOptions = {}): Instance {
    const definition = this.definitionOf(processId, version);
    const workflowId = options.workflowId ?? this.board.newWorkflowId(processId);
    const lengthOf = (duration?: string): number | undefined =>
      duration === undefined ? undefined : addDuration(this.clock, duration) - this.clock;
    const { execution, run } = options.timeouts ?? {};
    const timeouts =
      (execution ?? run) === undefined ? {} : { timeouts: { executionMs: lengthOf(execution), runMs: lengthOf(run) } };
    const started = this.board.start({
      kind: 'start',
      workflowId,
      definition,
      taskQueue: 'default',
      variables,
      ...timeouts,
      ...(options.starter && { starter: options.starter }),
    });
    if ('code' in started) throw new Refusal(started);
    this.runUntil(this.clock);
    return started;
  }

  /** Gives the result of an update. */
  send(instance: Instance, command: InstanceCommand): Json | undefined {
    const answer = this.board.command(instance, command);
    if ('code' in answer) throw new Refusal(answer);
    this.runUntil(this.clock);
    return answer.reply;
  }

  /** Moves an instance to another version of its process. `mapping` goes from old element ids to new ones. */
  migrate(instance: Instance, version: number, mapping?: Overrides, by?: Who): MigrationReply['notes'] {
    const definition = this.definitionOf(instance.process.id, version);
    const process = this.board.deployments.processOf(definition);
    return (this.send(instance, { type: 'Migrate', definition, process, mapping, by }) as MigrationReply).notes;
  }

  /** Goes on from an earlier point of a workflow's latest run, as a new run. It says which steps would run again. */
  reset(workflowId: string, point: ResetPoint, variables: JsonObject = {}): Pick<ResetPlan, 'repeats' | 'warnings'> {
    const old = this.latestRun(workflowId);
    if (!old)
      throw new Refusal({ code: 'WORKFLOW_NOT_FOUND', message: `There is no workflow "${workflowId}". Check the id.` });
    try {
      const { repeats, warnings } = this.board.reset(old, point, variables);
      this.runUntil(this.clock);
      return { repeats, warnings };
    } catch (error) {
      throw error instanceof Rejected ? new Refusal(error.rejection) : error;
    }
  }

  /** Evaluates FEEL over an instance's root variables. */
  query(instance: Instance, expression: string): Json {
    const answer = this.board.query(instance, expression);
    if ('rejection' in answer) throw new Refusal(answer.rejection);
    return answer.result;
  }

  publish(message: Publication, ttl = 'PT0S'): void {
    this.board.messages.publish(message, addDuration(this.clock, ttl));
    this.runUntil(this.clock);
  }

  broadcast(name: string, variables: JsonObject = {}): void {
    this.board.broadcast({ kind: 'broadcast', name, variables });
    this.runUntil(this.clock);
  }

  /** Time passes with the engine up: each timer fires at its own due time. */
  advance(duration: string): void {
    this.runUntil(addDuration(this.clock, duration));
  }

  /** Time passes with the engine down: then each timer that fell due fires once, late. */
  sleep(duration: string): void {
    this.clock = addDuration(this.clock, duration);
    this.runUntil(this.clock);
  }

  /** When the next timer is due, if there is one. */
  nextDueAt(): number | undefined {
    return this.nextAlarm()?.dueAt;
  }

  /** The timer start events that are armed. */
  startTimers(): readonly StartTimer[] {
    return this.board.startEvents.timers;
  }

  /** Like `advance`, to a time in milliseconds since 1970. */
  runUntil(time: number): void {
    for (let commands = 0; commands <= this.maxCommands; commands++) {
      if (this.board.lanes.runNext()) continue;
      const alarm = this.nextAlarm();
      this.clock = Math.max(this.clock, Math.min(time, alarm?.dueAt ?? time));
      if (!alarm || alarm.dueAt > this.clock) return;
      alarm.ring();
    }
    throw this.neverQuiet();
  }

  neverQuiet(): Refusal {
    return new Refusal({
      code: 'NEVER_QUIET',
      message:
        `The engine was still busy after ${this.maxCommands} commands. Look for instances that start each other ` +
        'without end, or for a quick timer cycle over a long time.',
    });
  }

  private definitionOf(processId: string, version: number | undefined): DefinitionRef {
    const definition = this.board.deployments.definition(processId, version);
    if (definition) return definition;
    const what = version === undefined ? `No process "${processId}"` : `No version ${version} of "${processId}"`;
    throw new Refusal({ code: 'PROCESS_NOT_FOUND', message: `${what} is deployed. Check the id, or deploy it.` });
  }

  /** Of timers that are due together, the one that was armed first. */
  private nextAlarm(): Alarm | undefined {
    const { board } = this;
    let next: Alarm | undefined;
    for (const { instance, wait } of board.instances.waits('timer')) {
      const { serial, dueAt } = wait;
      if (next && next.dueAt <= dueAt) continue;
      next = { dueAt, ring: (): void => void board.command(instance, { type: 'FireTimer', serial, dueAt }) };
    }
    for (const timer of board.startEvents.timers) {
      const { dueAt } = timer.schedule;
      if (next && next.dueAt <= dueAt) continue;
      const ring = (): void => {
        board.startEvents.fired(timer, this.clock);
        board.startAt(timer, {});
      };
      next = { dueAt, ring };
    }
    return next;
  }
}
