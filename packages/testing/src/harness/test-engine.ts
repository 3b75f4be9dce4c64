import { addDuration } from '@millrace/bpmn';
import { DEFAULT_LIMITS, type EngineLimits, type Resource } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import { describeErrors, type Deployment } from '../host/deployments.ts';
import type { Instance } from '../host/instances.ts';
import { MemoryHost, type StartOptions } from '../host/memory-host.ts';
import { whoIs } from '../host/people.ts';
import { Refusal } from '../host/refusal.ts';
import type { JobHandlers } from './job.ts';
import { TestInstance } from './test-instance.ts';
import { checkKeys, variablesOf } from './wire.ts';
import { Workers } from './workers.ts';

export interface TestEngineOptions {
  /** Where the virtual clock starts. Defaults to 2030-01-01T00:00:00Z. */
  clock?: string;
  /** Those left out have the server's defaults. */
  limits?: Partial<EngineLimits>;
}

export interface TestMessage {
  name: string;
  correlationKey?: string | number;
  /** How long it is kept for a receiver that comes later. By default it is not kept. */
  ttl?: string;
  messageId?: string;
  variables?: object;
}

/**
 * The engine that the server runs, in memory and on a virtual clock. Each call resolves once nothing more can happen
 * without outside input: by then every job that has a handler has been run.
 */
export class TestEngine {
  readonly #host: MemoryHost;
  readonly #workers: Workers;
  readonly #instances = new Map<Instance, TestInstance>();

  constructor(options: TestEngineOptions = {}) {
    checkKeys(options, ['clock', 'limits']);
    checkKeys(options.limits ?? {}, [...Object.keys(DEFAULT_LIMITS), 'expressionSteps']);
    this.#host = new MemoryHost(options);
    this.#workers = new Workers(this.#host);
  }

  get now(): Date {
    return new Date(this.#host.now);
  }

  /** Throws a `Refusal` that lists the errors, if there are any. Warnings are in the result. */
  async deploy(resources: Resource[]): Promise<Deployment> {
    const deployment = this.#host.deploy(resources);
    const message = describeErrors(deployment);
    if (message !== undefined) throw new Refusal({ code: 'INVALID_DEPLOYMENT', message });
    await this.#workers.workUntil();
    return deployment;
  }

  /** Adds handlers by job type, real or mocked, in place of earlier ones of the same type. Waiting jobs run at once. */
  async work<Input = JsonObject>(handlers: JobHandlers<Input>): Promise<void> {
    this.#workers.add(handlers);
    await this.#workers.workUntil();
  }

  async start(
    workflowType: string,
    input?: object,
    options: Omit<StartOptions, 'starter'> & { by?: string } = {},
  ): Promise<TestInstance> {
    checkKeys(options, ['workflowId', 'version', 'timeouts', 'by']);
    checkKeys(options.timeouts ?? {}, ['execution', 'run']);
    const starter = options.by === undefined ? undefined : whoIs(options.by);
    const instance = this.#host.start(workflowType, variablesOf(input, 'input'), { ...options, starter });
    await this.#workers.workUntil();
    return this.#wrap(instance);
  }

  async publish(message: TestMessage): Promise<void> {
    checkKeys(message, ['name', 'correlationKey', 'ttl', 'messageId', 'variables']);
    const { name, correlationKey = '', ttl, messageId, variables } = message;
    this.#host.publish(
      { name, correlationKey: String(correlationKey), messageId, variables: variablesOf(variables) },
      ttl,
    );
    await this.#workers.workUntil();
  }

  async broadcast(name: string, variables?: object): Promise<void> {
    this.#host.broadcast(name, variablesOf(variables));
    await this.#workers.workUntil();
  }

  /** Moves the clock by `PT2H` or `2h`. Each timer and each retry happens at its own time, and handlers run between. */
  async advance(duration: string): Promise<void> {
    await this.#workers.workUntil(addDuration(this.#host.now, duration));
  }

  /** All instances, or those of one process, oldest first. Called ones and those that events started are among them. */
  instances(workflowType?: string): TestInstance[] {
    return this.#host
      .instances()
      .filter(({ process }) => workflowType === undefined || process.id === workflowType)
      .map((instance) => this.#wrap(instance));
  }

  #wrap(instance: Instance): TestInstance {
    const wrapped =
      this.#instances.get(instance) ?? new TestInstance(instance, this.#host, this.#workers, (run) => this.#wrap(run));
    this.#instances.set(instance, wrapped);
    return wrapped;
  }
}
