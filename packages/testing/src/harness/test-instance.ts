import {
  openWaits,
  outcomeOf,
  type Event,
  type InstanceCommand,
  type Status,
  type TaskWait,
  type WaitOwner,
} from '@millrace/engine';
import type { Json, JsonObject } from '@millrace/feel';
import type { Instance, OpenWait } from '../host/instances.ts';
import type { MemoryHost } from '../host/memory-host.ts';
import { completionOf, type Someone } from '../host/people.ts';
import { Refusal } from '../host/refusal.ts';
import { answerTo, eventsOf, summaryOf, viewOf, workOf } from '../host/views.ts';
import { checkInstance, checkInstances, countedIds, elementsOf } from '../scenario/checks.ts';
import { explanationLines, trailOf, type Explanation } from '../scenario/explanation.ts';
import { CHECK_NAMES } from '../scenario/read-steps.ts';
import type { InstanceView, OpenWork } from '../scenario/scenario-host.ts';
import type { Expectation } from '../scenario/scenario.ts';
import { select } from '../scenario/selection.ts';
import type { TakenJob } from './job.ts';
import { ledgerOf, type LedgerEntry } from './ledger.ts';
import { checkKeys, variablesOf } from './wire.ts';
import type { Workers } from './workers.ts';

/** An instance is not where a test expects it. The message gives expected against actual, and the path taken. */
export class ExpectationError extends Error {
  override readonly name = 'ExpectationError';
}

/** Picks, of an element's open jobs or tasks, the oldest whose visible variables include `where`. */
export interface Where {
  where?: JsonObject;
}

export interface Resolution {
  /** Defaults to `retry`. */
  action?: 'retry' | 'complete' | 'throw';
  variables?: object;
  /** The error code, for `throw`. */
  code?: string;
  /** What you have found out about the effect in doubt. */
  effect?: 'absent' | 'unknown';
}

/** One instance, which is one run of a workflow, in a `TestEngine`. Its properties are always current. Await each method that returns a promise. */
export class TestInstance {
  readonly workflowId: string;
  readonly workflowType: string;
  readonly version: number;
  // Private at run time too, so that a test runner's report on an instance does not print the whole engine.
  readonly #instance: Instance;
  readonly #host: MemoryHost;
  readonly #workers: Workers;
  readonly #wrap: (run: Instance) => TestInstance;

  constructor(instance: Instance, host: MemoryHost, workers: Workers, wrap: (run: Instance) => TestInstance) {
    ({ workflowId: this.workflowId, workflowType: this.workflowType, version: this.version } = summaryOf(instance));
    this.#instance = instance;
    this.#host = host;
    this.#workers = workers;
    this.#wrap = wrap;
  }

  /** The workflow's latest run: this one, unless it has continued as new or its id was used again. */
  get latestRun(): TestInstance {
    return this.#wrap(this.#host.latestRun(this.workflowId) ?? this.#instance);
  }

  get status(): Status {
    return this.#instance.state.status;
  }

  get outcome(): 'completed' | 'compensated' | null {
    return outcomeOf(this.#instance.state);
  }

  get variables(): JsonObject {
    return structuredClone(viewOf(this.#instance).variables);
  }

  get active(): string[] {
    return viewOf(this.#instance).active;
  }

  get incidents(): InstanceView['incidents'] {
    return viewOf(this.#instance).incidents;
  }

  /** Its open tasks, oldest first, each with its candidates, dates and label. */
  get tasks(): TaskWait[] {
    return structuredClone(openWaits(this.#instance.state, 'task'));
  }

  /** Its ledger, oldest first. */
  get effects(): LedgerEntry[] {
    return ledgerOf(this.#instance);
  }

  /** The elements that it entered, in order. */
  get path(): string[] {
    return elementsOf(eventsOf(this.#instance), 'ElementEntered');
  }

  get history(): Event[] {
    return structuredClone(eventsOf(this.#instance));
  }

  /** Checks what a scenario's `expect` checks. Throws `ExpectationError`. */
  expect(expectation: Expectation): void {
    checkKeys(expectation, CHECK_NAMES);
    if (expectation.sees) checkKeys(expectation.sees, ['element', 'where', 'variables']);
    if (Object.values(expectation).every((check) => check === undefined)) {
      this.#fail(`The expectation checks nothing. Give it one of ${CHECK_NAMES.join(', ')}.`);
    }
    const { elements, processes } = countedIds(expectation);
    const unknown =
      elements.find((id) => id === this.workflowType || !this.#instance.process.nodes.has(id)) ??
      processes.find((id) => !this.#host.isDeployed(id));
    if (unknown !== undefined) this.#fail(`There is no "${unknown}" to count. Check its spelling.`);

    const work = expectation.sees ? this.#work(expectation.sees.element) : [];
    const differences = [
      ...checkInstances(expectation, this.#host.instances().map(summaryOf)),
      ...checkInstance(expectation, { ...viewOf(this.#instance), history: eventsOf(this.#instance), work }),
    ];
    if (differences.length > 0) this.#fail('The expectation does not hold.', differences);
  }

  /** Completes a user task, or a job that has no handler. With `by`, that person must be allowed to. */
  async complete(element: string, variables?: object, options: Where & Partial<Someone> = {}): Promise<void> {
    checkKeys(options, ['where', 'by', 'groups']);
    const { by, groups, ...where } = options;
    const open = this.#select(element, where);
    if (by === undefined ? groups : open.wait.kind === 'job')
      this.#fail('Only a user task takes `by`, and `groups` needs it.');
    const result = variablesOf(variables);
    await this.#send(
      open.wait.kind === 'task'
        ? completionOf(open.wait, result, by === undefined ? undefined : { by, groups })
        : { type: 'CompleteJob', ...answerTo({ wait: open.wait }, this.#host.now), variables: result },
    );
  }

  /** Fails a job with no retries left, which raises an incident. */
  async fail(element: string, message = 'The test failed this job.', where: Where = {}): Promise<void> {
    await this.#send({ type: 'FailJob', ...this.#answer(element, where), failure: { message, retryable: false } });
  }

  /** Throws a BPMN error from a job. */
  async throw(element: string, code: string, variables?: object, where: Where = {}): Promise<void> {
    await this.#send({
      type: 'ThrowFromJob',
      ...this.#answer(element, where),
      code,
      variables: variablesOf(variables),
    });
  }

  /** Takes a job that has no handler, as a worker does, and leaves the answer to the test. */
  async take(element: string, where: Where = {}): Promise<TakenJob> {
    const free = this.#work(element).filter(({ key, onOffer }) => onOffer && !this.#workers.holds(key));
    const open = this.#host.wait('job', this.#select(element, where, 'job', free).key);
    return open ? this.#workers.take(open) : this.#fail(`"${element}" has no job on offer.`);
  }

  /** Resolves the element's oldest incident. */
  async resolve(element: string, resolution: Resolution = {}): Promise<void> {
    checkKeys(resolution, ['action', 'variables', 'code', 'effect']);
    const { action = 'retry', code, variables, effect } = resolution;
    const open = this.#host.waits('incident').find((one) => this.#isAt(element, one));
    if (!open) return this.#fail(`"${element}" has no open incident.`);
    if (!['retry', 'complete', 'throw'].includes(action) || (action === 'throw') !== (code !== undefined)) {
      const message = 'The action must be retry, complete or throw. Only throw has a code, and it needs one.';
      throw new Refusal({ code: 'INVALID_RESOLUTION', message });
    }
    if (effect !== undefined && !['absent', 'unknown'].includes(effect)) {
      const message = 'The effect must be absent or unknown. For one that is applied, use the action complete.';
      throw new Refusal({ code: 'INVALID_RESOLUTION', message });
    }
    const { serial } = open.wait;
    await this.#send({ type: 'ResolveIncident', serial, action, code, effect, variables: variablesOf(variables) });
  }

  /** Sets variables in the root scope. */
  async set(variables: object): Promise<void> {
    await this.#send({ type: 'Modify', variables: variablesOf(variables) });
  }

  /** Starts elements of a running ad-hoc sub-process. */
  async activate(...elements: string[]): Promise<void> {
    await this.#send({ type: 'Modify', variables: {}, activate: elements });
  }

  /** Sends it a message, which is matched by name alone and kept until it is taken. */
  async signal(name: string, input?: object): Promise<void> {
    await this.#send({ type: 'Signal', name, variables: variablesOf(input, 'input') });
  }

  /** Evaluates FEEL over its root variables. */
  query(expression: string): Json {
    return structuredClone(this.#host.query(this.#instance, expression));
  }

  /** Gives the update's result. Throws a `Refusal` if it is rejected. */
  async update(name: string, input?: object): Promise<Json> {
    return structuredClone(
      (await this.#send({ type: 'Update', name, variables: variablesOf(input, 'input') })) ?? null,
    );
  }

  /** Stops its open work, and compensates what was done. */
  async cancel(): Promise<void> {
    await this.#send({ type: 'Cancel' });
  }

  async terminate(): Promise<void> {
    await this.#send({ type: 'Terminate' });
  }

  async #send(command: InstanceCommand): Promise<Json | undefined> {
    const reply = this.#host.send(this.#instance, command);
    await this.#workers.workUntil();
    return reply;
  }

  #isAt(element: string, { instance, wait }: { instance: Instance; wait: WaitOwner }): boolean {
    return instance === this.#instance && wait.elementId === element;
  }

  #work(element: string): (OpenWork & OpenWait<'job' | 'task'>)[] {
    return this.#host
      .waits('job', 'task')
      .filter((open) => this.#isAt(element, open))
      .map((open) => ({ ...open, ...workOf(open) }));
  }

  #select(element: string, options: Where, kind?: 'job', work = this.#work(element)): OpenWait<'job' | 'task'> {
    checkKeys(options, ['where']);
    try {
      return select(work, { element, ...options }, kind);
    } catch (error) {
      return this.#fail(error instanceof Error ? error.message : String(error));
    }
  }

  #answer(element: string, where: Where): ReturnType<typeof answerTo> {
    const { wait } = this.#select(element, where, 'job');
    return wait.kind === 'job' ? answerTo({ wait }, this.#host.now) : this.#fail(`"${element}" has no open job.`);
  }

  #fail(message: string, differences: Explanation['differences'] = []): never {
    const trail = trailOf(summaryOf(this.#instance), viewOf(this.#instance), eventsOf(this.#instance));
    throw new ExpectationError(explanationLines({ message, differences, trails: [trail] }).join('\n'));
  }
}
