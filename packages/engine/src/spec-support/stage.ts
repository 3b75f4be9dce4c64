import type { JsonObject } from '@millrace/feel';
import { MemoryHost, type HostOptions, type StartOptions } from '@millrace/testing';
import { activeElements, allEffects, openWaits, outcomeOf, rootVariables, visibleVariables } from '../index.ts';
import type { Attempt, CommandOf, Event, EventOf, Failure, InstanceCommand, JobWait } from '../index.ts';
import { must } from '../state/records.ts';
import { definitions, processOf, tag } from './diagram.ts';

type Instance = ReturnType<MemoryHost['start']>;
type Attributes = Record<string, string | number>;

export const millrace = (name: string, attributes: Attributes = {}): string => tag(`millrace:${name}`, attributes);

/** One attempt in a worker's hands. */
export interface Lease {
  job: JobWait;
  variables: JsonObject;
  complete(variables?: JsonObject): void;
  fail(failure?: Partial<Failure>): void;
  throw(code: string): void;
  lose(): void;
  giveBack(): void;
}

/** The process `main`, started, with a spec in the part of its workers and operators. */
export class Stage {
  readonly host: MemoryHost;

  constructor(content: string, options: HostOptions & StartOptions & { input?: JsonObject; others?: string[] } = {}) {
    this.host = new MemoryHost(options);
    this.deploy(processOf('main', content), ...(options.others ?? []));
    this.host.start('main', options.input, { ...options, workflowId: 'w' });
  }

  deploy(...processes: string[]): void {
    const files = processes.map((process, index) => ({ name: `${index}.bpmn`, content: definitions(process) }));
    const errors = this.host.deploy(files).problems.filter(({ severity }) => severity === 'error');
    if (errors.length > 0) throw new Error(errors.map(({ message }) => message).join('\n'));
  }

  /** The latest run of that process. */
  of(processId: string): Instance {
    return must(
      this.host.instances().findLast(({ process }) => process.id === processId),
      `instance of ${processId}`,
    );
  }

  get state(): Instance['state'] {
    return this.of('main').state;
  }

  /** Its outcome if it has completed, or else its status. */
  get ending(): string {
    return outcomeOf(this.state) ?? this.state.status;
  }

  get active(): string[] {
    return activeElements(this.state);
  }

  get variables(): JsonObject {
    return rootVariables(this.state);
  }

  /** The types of the jobs that a worker could get now, in any instance. */
  get offered(): string[] {
    return this.host.waits('job').flatMap(({ wait }) => (wait.status === 'ready' ? [wait.jobType] : []));
  }

  get incidents(): string[] {
    return openWaits(this.state, 'incident').map(({ code }) => code);
  }

  get ledger(): Record<string, string> {
    return Object.fromEntries(allEffects(this.state).map(({ elementId, state }) => [elementId, state]));
  }

  events<Type extends Event['type']>(type: Type): EventOf<Type>[] {
    const all = this.of('main').history.flatMap(({ events }) => events);
    return all.filter((event): event is EventOf<Type> => event.type === type);
  }

  send(command: InstanceCommand): unknown {
    return this.host.send(this.of('main'), command);
  }

  advance(duration: string): void {
    this.host.advance(duration);
  }

  resolve(how: Partial<CommandOf<'ResolveIncident'>> = {}): void {
    const { instance, wait } = must(this.host.waits('incident')[0], 'incident');
    this.host.send(instance, { type: 'ResolveIncident', serial: wait.serial, action: 'retry', variables: {}, ...how });
  }

  take(type: string): Lease {
    const open = this.host.waits('job').find(({ wait }) => wait.jobType === type && wait.status === 'ready');
    const { instance, wait: job } = must(open, `job "${type}" on offer, but only: ${this.offered.join(', ')}`);
    const attempt: Attempt = { attempt: job.attempt, worker: 'spec', leasedAt: this.host.now };
    const about = { serial: job.serial, attempt };
    const send = (command: InstanceCommand): void => void this.host.send(instance, command);
    const fail = (failure = {}): void =>
      send({ type: 'FailJob', ...about, failure: { message: 'It broke.', ...failure } });
    const variables = visibleVariables(instance.state, job.activation);
    send({ type: 'HandOutJob', ...about });
    return {
      job,
      variables,
      complete: (result = {}) => send({ type: 'CompleteJob', ...about, variables: result }),
      fail,
      throw: (code) => send({ type: 'ThrowFromJob', ...about, code, variables: {} }),
      lose: () => fail({ timeout: 'lease' }),
      giveBack: () => send({ type: 'ReturnJob', ...about }),
    };
  }

  /** Completes a job of each type, in order. */
  do(...types: string[]): void {
    for (const type of types) this.take(type).complete();
  }
}
