import { hostname } from 'node:os';
import { refuseUnknownOptions, wholeNumber } from '../errors.ts';

export interface WorkerOptions {
  /** The most handlers that run at once. A job keeps its slot until its answer is recorded or refused. Defaults to 32. */
  concurrency?: number;
  /**
   * How long a job stays this worker's without a heartbeat; one is sent every third of it. Defaults to 30,000.
   * A short lease gets a dead worker's jobs done sooner, but a pause of that length costs an attempt.
   */
  leaseMs?: number;
  /** Defaults to `default`. */
  taskQueue?: string;
  /** The variables that handlers get. Defaults to all that the job sees, which is slow beside a large collection. */
  fetchVariables?: string[];
  /** Shown in the history. Defaults to the host's name and the process's id. */
  name?: string;
  /** The version of this worker's code, such as a commit. Shown in the list of workers. */
  buildId?: string;
  /**
   * Hears of the worker's own troubles: an outage, an answer that was not recorded, a refused key. Handlers' errors go
   * to the history instead. Defaults to a line on standard error.
   */
  onError?: (error: Error) => void;
}

export interface WorkerSettings extends Required<
  Omit<WorkerOptions, 'buildId' | 'taskQueue' | 'fetchVariables' | 'onError'>
> {
  buildId: string | undefined;
  taskQueue: string | undefined;
  fetchVariables: string[] | undefined;
  /** Passes a trouble to `onError`, and never throws. */
  report(this: void, what: string, cause: unknown): void;
}

const OPTIONS = ['concurrency', 'leaseMs', 'taskQueue', 'fetchVariables', 'name', 'buildId', 'onError'];

const printError = ({ message }: Error): void => console.error(`Millrace worker: ${message}`);

export function readWorkerSettings(options: WorkerOptions): WorkerSettings {
  refuseUnknownOptions(options, OPTIONS);
  const { onError = printError } = options;
  return {
    concurrency: wholeNumber('concurrency', options.concurrency ?? 32, 1, 100_000),
    leaseMs: wholeNumber('leaseMs', options.leaseMs ?? 30_000, 100),
    buildId: options.buildId,
    taskQueue: options.taskQueue,
    fetchVariables: options.fetchVariables,
    name: options.name ?? `${hostname()}:${process.pid}`,
    report(what, cause) {
      const error = new Error(`${what}: ${cause instanceof Error ? cause.message : String(cause)}`, { cause });
      try {
        onError(error);
      } catch {
        printError(error);
      }
    },
  };
}
