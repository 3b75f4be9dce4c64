import { Refusal, type MemoryHost } from '@millrace/testing';
import type { JsonObject } from '@millrace/feel';
import type { InstanceCommand, IncidentWait, JobWait } from '../index.ts';
import type { Dice } from './dice.ts';
import { ERRORS, NAMES } from './trimmings.ts';

type Instance = ReturnType<MemoryHost['start']>;

export const HEALTHY = { ok: true, key: 'k' };
/** Over the size at which a value gets a part of its own. */
const LARGE = 'x'.repeat(8200);

function unlessRefused(act: () => unknown): void {
  try {
    act();
  } catch (error) {
    if (!(error instanceof Refusal) || error.code === 'NEVER_QUIET') throw error;
  }
}

/** Stands in for everyone outside the engine: workers, people, other systems and time. */
export class Driver {
  private readonly host: MemoryHost;
  private readonly dice: Dice;
  /** Commands that were made earlier, and may by now be late or repeats. */
  private readonly old: [Instance, InstanceCommand][] = [];

  constructor(host: MemoryHost, dice: Dice) {
    this.host = host;
    this.dice = dice;
  }

  get running(): Instance[] {
    return this.host.instances().filter(({ state }) => state.status === 'running');
  }

  variables(): JsonObject {
    const { dice } = this;
    const choices: JsonObject[] = [
      { result: dice.below(9) },
      { result: LARGE },
      { blob: dice.oneIn(2) ? LARGE : null },
      { ok: dice.oneIn(2) },
      // A result may end up in a local variable, where a false one would hide the root's from a condition for good.
      { go: true },
      { way: dice.below(3) },
      { key: dice.oneIn(4) ? null : 'k' },
      JSON.parse('{ "__proto__": { "a": 1 } }'),
    ];
    return Object.fromEntries(dice.several(0, 2, () => Object.entries(dice.pick(choices))).flat());
  }

  /** Does anything at all, sensible or not. */
  meddle(): void {
    const { host, dice } = this;
    const name = dice.pick([...NAMES.once, ...NAMES.repeating]);
    const message = { name: dice.oneIn(10) ? 'begin' : name, correlationKey: 'k', variables: { ...this.variables() } };
    const answers = host.waits('job', 'task', 'incident').map(({ instance, wait }) => () => {
      if (wait.kind === 'task')
        return this.send(instance, { type: 'CompleteTask', serial: wait.serial, variables: this.variables() });
      this.send(instance, wait.kind === 'job' ? this.anyAnswer(wait) : this.anyResolution(wait));
    });
    if (answers.length > 0 && !dice.oneIn(3)) return dice.pick(answers)();
    const instance = dice.pick(host.instances());
    dice.pick([
      () => host.publish({ ...message, ...(dice.oneIn(3) && { messageId: 'once' }) }, dice.pick(['PT0S', 'PT1H'])),
      () => host.broadcast(name, this.variables()),
      () => host.advance(dice.pick(['PT1S', 'PT30M', 'PT1H'])),
      () => host.sleep('PT50M'),
      () => this.send(instance, { type: 'Modify', variables: { ...this.variables(), go: dice.oneIn(2) } }),
      () => this.send(instance, this.anyMove(instance)),
      () => dice.oneIn(3) && this.reset(instance),
      () => this.send(instance, dice.oneIn(6) ? { type: 'Terminate' } : { type: 'Continue' }),
      () => this.send(instance, dice.oneIn(3) ? { type: 'Cancel' } : { type: 'Continue' }),
      () => this.send(instance, { type: dice.pick(['Signal', 'Update'] as const), name, variables: this.variables() }),
      () => this.old.length > 0 && this.send(...dice.pick(this.old)),
    ])();
  }

  /** Does one thing that brings an end nearer, and says whether there was any. It never terminates an instance. */
  help(): boolean {
    const { host, dice } = this;
    const work = host
      .waits('job', 'task', 'incident')
      .filter(({ wait }) => wait.kind !== 'job' || wait.status === 'ready' || wait.status === 'running');
    // A call cannot start while a reset keeps its workflow running, so that must get its turn too.
    const isBlocked = work.every(({ wait }) => wait.kind === 'incident' && wait.message.includes('could not start'));
    const nudges = work.length > 0 && isBlocked ? this.running.flatMap((instance) => this.nudges(instance)) : [];
    if (nudges.length > 0) dice.pick(nudges)();
    else if (work.length > 0) {
      const { instance, wait } = dice.pick(work);
      const { serial } = wait;
      if (wait.kind === 'job')
        host.send(instance, {
          type: 'CompleteJob',
          ...this.attemptOf(wait),
          variables: wait.asksAbout ? { effect: 'applied' } : {},
        });
      else if (wait.kind === 'task') host.send(instance, { type: 'CompleteTask', serial, variables: {} });
      else {
        const action =
          wait.code.startsWith('PIVOT') ||
          (wait.code === 'UNCAUGHT_ERROR' && instance.process.nodes.get(wait.elementId)?.kind === 'endEvent')
            ? 'complete'
            : 'retry';
        host.send(instance, { type: 'ResolveIncident', serial, action, variables: HEALTHY });
      }
    }
    if (work.length > 0) return true;
    const moves = this.running.flatMap((instance) => this.nudges(instance));
    const dueAt = host.nextDueAt();
    if (dueAt !== undefined) moves.push(() => host.runUntil(dueAt));
    if (moves.length === 0) moves.push(...this.running.flatMap((instance) => this.freeings(instance)));
    if (moves.length > 0) dice.pick(moves)();
    return moves.length > 0;
  }

  private anyMove({ process, state }: Instance): InstanceCommand {
    const { dice } = this;
    const places = [...process.nodes.keys(), ...(dice.oneIn(3) ? process.flows.keys() : [])];
    const held = Object.values(state.activations).flatMap(({ elementId, tokens = {} }) => [
      elementId,
      ...Object.keys(tokens),
    ]);
    const within = dice.pick(Object.values(state.activations)).id;
    return {
      type: 'Modify',
      variables: {},
      activate: dice.several(0, 2, () => dice.pick(places)),
      terminate: dice.several(0, 1, () => dice.pick(held)),
      ...(dice.oneIn(4) && { within }),
      ...(dice.oneIn(2) && { despite: 'all' }),
    };
  }

  /** A move may leave a token at a join for good. An operator then sends it on. */
  private freeings(instance: Instance): (() => void)[] {
    const { history, process, state } = instance;
    if (!history.some(({ events }) => events[0]?.type === 'InstanceModified')) return [];
    return Object.values(state.activations).flatMap(({ id: within, tokens = {} }) =>
      Object.keys(tokens).map((flowId) => () => {
        const activate = [process.flows.get(flowId)?.targetId ?? ''];
        this.host.send(instance, {
          type: 'Modify',
          variables: {},
          terminate: [flowId],
          activate,
          within,
          despite: 'all',
        });
      }),
    );
  }

  /** Whatever an element in the flow waits for. Boundary events and event sub-processes are left alone. */
  private nudges(instance: Instance): (() => void)[] {
    const { host } = this;
    const { state, process } = instance;
    const kindOf = (id: string): string | undefined => process.nodes.get(id)?.kind;
    const events = Object.values(state.waits)
      .filter(({ elementId }) => kindOf(elementId) === 'catchEvent' || kindOf(elementId) === 'receiveTask')
      .flatMap((wait) => {
        if (wait.kind === 'condition') return [() => host.send(instance, { type: 'Modify', variables: { go: true } })];
        if (wait.kind !== 'subscription') return [];
        const { channel, name, correlationKey } = wait;
        return [
          () => (channel === 'signal' ? host.broadcast(name) : host.publish({ name, correlationKey, variables: {} })),
        ];
      });
    const adHoc = Object.values(state.activations).flatMap(({ elementId, role, children, waits }) => {
      const node = process.nodes.get(elementId);
      if (role !== 'scope' || children.length > 0 || node?.kind !== 'adHocSubProcess') return [];
      if (waits.some((serial) => state.waits[serial]?.kind === 'job')) return [];
      const activate = node.children.slice(0, 1).map(({ id }) => id);
      return [() => host.send(instance, { type: 'Modify', variables: { go: true }, activate })];
    });
    return [...events, ...adHoc];
  }

  private attemptOf({ serial, attempt }: JobWait): Pick<InstanceCommand & { type: 'FailJob' }, 'serial' | 'attempt'> {
    return { serial, attempt: { attempt, worker: 'driver', leasedAt: this.host.now } };
  }

  private anyAnswer(job: JobWait): InstanceCommand {
    const { dice } = this;
    const answer = { ...this.attemptOf(job), variables: this.variables() };
    if (job.tracked && job.status === 'ready' && !dice.oneIn(3)) return { type: 'HandOutJob', ...this.attemptOf(job) };
    if (job.tracked && dice.oneIn(10)) return { type: 'ReturnJob', ...this.attemptOf(job) };
    if (job.asksAbout)
      answer.variables = { effect: dice.pick(['applied', 'absent', 'partial', 'unknown']), result: answer.variables };
    // An attempt that has lost its lease may still answer.
    if (job.attempt > 1 && dice.oneIn(3)) answer.attempt.attempt--;
    if (dice.oneIn(job.tracked ? 3 : 2) || (!job.tracked && dice.oneIn(3))) return { type: 'CompleteJob', ...answer };
    if (dice.oneIn(job.tracked ? 4 : 2)) return { type: 'ThrowFromJob', ...answer, code: dice.pick(ERRORS) };
    const failure = {
      message: 'It broke.',
      ...dice.pick([{}, { retryable: false }, { timeout: 'lease' as const }, { effect: 'absent' as const }]),
    };
    return { type: 'FailJob', serial: job.serial, attempt: answer.attempt, failure };
  }

  private anyResolution({ serial }: IncidentWait): InstanceCommand {
    const { dice } = this;
    const action = dice.pick(['retry', 'retry', 'complete', 'throw'] as const);
    return {
      type: 'ResolveIncident',
      serial,
      action,
      code: dice.pick(ERRORS),
      ...(dice.oneIn(5) && { effect: 'absent' }),
      variables: dice.oneIn(2) ? HEALTHY : this.variables(),
    };
  }

  private send(instance: Instance, command: InstanceCommand): void {
    this.old.push([instance, command]);
    unlessRefused(() => this.host.send(instance, command));
  }

  private reset({ state }: Instance): void {
    unlessRefused(() => this.host.reset(state.identity.workflowId, { toEvent: 1 + this.dice.below(state.events) }));
  }
}
