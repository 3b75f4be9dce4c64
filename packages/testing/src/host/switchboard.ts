import { afterRefusedCommand, afterRefusedStart, DEFAULT_LIMITS, decide, query } from '@millrace/engine';
import { commandsUpTo, definitionAfter, fold, planReset, type ResetPlan, type ResetPoint } from '@millrace/engine';
import type { Accepted, Action, BroadcastAction, Context, EngineLimits, InstanceCommand } from '@millrace/engine';
import type { Rejection, Start, StartAction } from '@millrace/engine';
import type { Json, JsonObject } from '@millrace/feel';
import { Deployments } from './deployments.ts';
import { Instances, type Instance, type OpenWait } from './instances.ts';
import { Lanes, type PickLane } from './lanes.ts';
import { Messages, type Receivers } from './messages.ts';
import { StartEvents, type StartEvent } from './start-events.ts';

export interface SwitchboardOptions {
  /** Those left out have the server's defaults. */
  limits?: Partial<EngineLimits>;
  /** Stands in for the engine's `decide`, to watch every command or to store the state in another way. */
  decide?: typeof decide;
  /** Shuffles and delays the lanes of follow-ups, as a busy server does. By default the oldest follow-up goes first. */
  pickLane?: PickLane;
}

/** Gives commands to instances, and carries what they ask of each other. */
export class Switchboard {
  readonly deployments = new Deployments();
  readonly instances = new Instances();
  readonly startEvents = new StartEvents();
  readonly lanes: Lanes;
  readonly messages: Messages;
  private readonly limits: EngineLimits;
  private readonly decide: typeof decide;
  private readonly now: () => number;
  private readonly unnamed = new Map<string, number>();

  constructor(now: () => number, options: SwitchboardOptions) {
    this.now = now;
    this.limits = { ...DEFAULT_LIMITS, ...options.limits };
    this.decide = options.decide ?? decide;
    this.lanes = new Lanes(options.pickLane);
    this.messages = new Messages(this.receivers());
  }

  /** Ids count up, so that a test has the same operation keys on every run. */
  newWorkflowId(processId: string): string {
    const count = (this.unnamed.get(processId) ?? 0) + 1;
    this.unnamed.set(processId, count);
    const workflowId = `${processId}-${count}`;
    return this.instances.find({ workflowId }) ? this.newWorkflowId(processId) : workflowId;
  }

  start({ kind: _kind, variables, startEventId, ...named }: StartAction): Instance | Rejection {
    const previous = this.instances.find({ workflowId: named.workflowId })?.state;
    if (previous?.status === 'running') {
      const message = `Workflow "${named.workflowId}" is still running. Choose another id.`;
      return { kind: 'conflict', code: 'WORKFLOW_EXISTS', message };
    }
    const identity = { namespace: 'default', run: (previous?.identity.run ?? 0) + 1, ...named };
    return this.create({ type: 'Start', identity, variables, startEventId });
  }

  /** Gives the result of an update, or the refusal. */
  command(instance: Instance, command: InstanceCommand): { reply?: Json } | Rejection {
    const context = this.contextOf(instance.key, instance.historyBytes);
    const decided = this.decide(instance.process, instance.state, command, context);
    if ('rejection' in decided) return decided.rejection;
    if (command.type === 'Migrate') instance.process = command.process;
    this.instances.record(instance, decided);
    this.followUp(decided);
    return { reply: decided.reply };
  }

  /** It throws `Rejected` for a point that will not do. */
  reset(old: Instance, point: ResetPoint, variables: JsonObject): ResetPlan {
    const { key: from, history } = old;
    const kept = history.slice(0, commandsUpTo(history, point));
    const process = this.deployments.processOf(definitionAfter(kept));
    const plan = planReset({ from, history, kept: kept.length, variables, now: this.now() }, process, old.process);
    const decided = this.decide(process, fold(kept), plan.command, this.contextOf(this.instances.nextKey, 0));
    if ('rejection' in decided) throw new Error(`Invariant broken: ${decided.rejection.message}`);
    if (plan.ending) this.command(old, plan.ending);
    this.instances.create(process, decided, kept);
    this.followUp(decided);
    return plan;
  }

  query({ state }: Instance, expression: string): ReturnType<typeof query> {
    return query(state, expression, { now: this.now(), limits: this.limits });
  }

  startAt({ processId, elementId }: StartEvent, variables: JsonObject, correlationKey = ''): void {
    const definition = this.deployments.definition(processId);
    if (!definition) throw new Error(`Invariant broken: "${processId}" has a start event but is not deployed`);
    this.later(`start>${processId}`, {
      kind: 'start',
      workflowId: this.newWorkflowId(processId),
      definition,
      taskQueue: 'default',
      variables,
      startEventId: elementId,
      ...(correlationKey !== '' && { startKey: correlationKey }),
    });
  }

  broadcast({ name, variables, thrower }: BroadcastAction): void {
    for (const { instance, wait } of this.subscriptions('signal', name, '')) {
      if (instance.key === thrower?.instanceKey && wait.serial > thrower.lastSerial) continue;
      const command: InstanceCommand = { type: 'Deliver', serial: wait.serial, variables };
      this.later(`signal>${instance.key}`, { kind: 'command', to: { instanceKey: instance.key }, command });
    }
    for (const event of this.startEvents.listeningFor('signal', name)) this.startAt(event, variables);
  }

  private contextOf(instanceKey: string, historyBytes: number): Context {
    return {
      now: this.now(),
      instanceKey,
      historyBytes,
      limits: this.limits,
      findProcess: (lookup) => this.deployments.findProcess(lookup),
      findDecision: (lookup) => this.deployments.findDecision(lookup),
      findForm: (lookup) => this.deployments.findForm(lookup),
    };
  }

  private create(start: Start): Instance | Rejection {
    const process = this.deployments.processOf(start.identity.definition);
    const decided = this.decide(process, undefined, start, this.contextOf(this.instances.nextKey, 0));
    if ('rejection' in decided) return decided.rejection;
    const instance = this.instances.create(process, decided);
    this.followUp(decided);
    return instance;
  }

  private followUp({ followUps, successor }: Accepted): void {
    for (const { lane, action } of followUps) this.later(lane, action);
    if (successor) this.create(successor);
  }

  private later(lane: string, action: Action): void {
    this.lanes.add(lane, () => this.perform(action));
  }

  private perform(action: Action): void {
    switch (action.kind) {
      case 'start': {
        const amends = 'code' in this.start(action) ? afterRefusedStart(action) : undefined;
        return amends && this.perform(amends);
      }
      case 'command': {
        // A refusal means that the receiver has moved on, and no longer needs to hear this.
        const instance = this.instances.find(action.to);
        const isRefused = !instance || 'code' in this.command(instance, action.command);
        const amends = isRefused ? afterRefusedCommand(action) : undefined;
        return amends && this.perform(amends);
      }
      case 'match':
        return this.messages.match(action.name, action.correlationKey);
      case 'unlock':
        return this.messages.unlock(action.processId, action.correlationKey);
      case 'broadcast':
        return this.broadcast(action);
    }
  }

  private subscriptions(channel: 'message' | 'signal', name: string, key: string): OpenWait<'subscription'>[] {
    return this.instances
      .waits('subscription')
      .filter(({ wait }) => wait.channel === channel && wait.name === name && wait.correlationKey === key);
  }

  private receivers(): Receivers {
    return {
      now: this.now,
      subscriptions: (name, correlationKey) => this.subscriptions('message', name, correlationKey),
      startEvents: (name) => this.startEvents.listeningFor('message', name),
      start: (event, { variables, correlationKey }) => this.startAt(event, variables, correlationKey),
      deliver: ({ instance, wait: { serial } }, { messageId, variables }, done) =>
        this.lanes.add(`message>${instance.key}`, () => {
          done(!('code' in this.command(instance, { type: 'Deliver', serial, messageId, variables })));
        }),
    };
  }
}
