/**
 * Sagas against any nodes, with a check of what became of them. The faults are the caller's.
 *
 *     const workload = await startWorkload({ urls, apiKey, sagas: 500 });
 *     onTestFinished(() => workload.dispose());
 *
 *     await workload.until(() => workload.ended >= 100);
 *     await breakSomething();
 *     expect((await workload.finish()).findings).toEqual([]);
 */
import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Millrace } from '@millrace/sdk';
import { clientAt, type Access } from './clients.ts';
import { planSaga, playCustomer, type Counter } from './customer.ts';
import { Log, readLogs } from './log.ts';
import { observe } from './observe.ts';
import { buildProgram, Mortal } from './programs.ts';
import { reportOn, type Report } from './report.ts';
import type { WorkerSettings } from './worker.fixture.ts';

export interface WorkloadOptions {
  urls: string[];
  /** A key to all namespaces: the workload makes one of its own. */
  apiKey: string;
  sagas: number;
  /** How many may begin before `allow` is called. Defaults to all. */
  allowed?: number;
  /** The most that are open at once. There are fewer while answers are slow. */
  concurrency?: number;
  /** Processes. */
  workers?: number;
  partitions?: number;
  leaseMs?: number;
  /** After this long with sagas open and no answer to any customer, it gives up, and those sagas count as stuck. */
  patienceMs?: number;
}

const DEFAULTS = { concurrency: 200, workers: 2, partitions: 8, leaseMs: 2000, patienceMs: 90_000 };

const SMALLEST_WINDOW = 16;

type Settings = Required<WorkloadOptions> & Access;

export class Workload {
  readonly namespace: string;
  readonly leaseMs: number;
  readonly workers: Mortal[];
  begun = 0;
  /** The starts and messages that customers were told are done. */
  acknowledged = 0;
  /** The sagas whose customers have nothing more to wait for. */
  ended = 0;

  private allowed = 0;
  private window = SMALLEST_WINDOW;
  private readonly counter: Counter;
  private readonly over = new AbortController();
  private readonly waiters = new Set<() => void>();
  private readonly patience: NodeJS.Timeout;

  constructor(
    private readonly settings: Settings,
    private readonly folder: string,
    workerProgram: string,
  ) {
    const { urls, apiKey, namespace, leaseMs } = settings;
    this.namespace = namespace;
    this.leaseMs = leaseMs;
    this.workers = Array.from({ length: settings.workers }, (_, index) => {
      const describe = (life: number) => {
        const given: WorkerSettings = { urls, apiKey, namespace, leaseMs, folder, name: `worker-${index}.${life}` };
        return { args: [workerProgram], env: { SAGA_WORKER: JSON.stringify(given) } };
      };
      return new Mortal('Working.', describe);
    });
    const clients = urls.map((_, index) => clientAt(settings, index));
    let calls = 0;
    this.counter = {
      client: () => clients[calls++ % clients.length] as Millrace,
      log: new Log(folder, 'customers'),
      signal: this.over.signal,
      onAcknowledged: (tookMs) => {
        this.acknowledged++;
        this.pace(tookMs);
        this.goOn();
      },
    };
    this.patience = setTimeout(() => this.ended < this.begun && this.giveUp(), settings.patienceMs);
  }

  /** All its sagas have ended, or it has given up. */
  get isOver(): boolean {
    return this.over.signal.aborted || this.ended === this.settings.sagas;
  }

  /** Lets sagas begin until there are so many in all. */
  allow(sagas: number): void {
    this.allowed = Math.max(this.allowed, Math.min(sagas, this.settings.sagas));
    this.goOn();
  }

  /** Tests the condition whenever a count moves. False if the workload is over before it holds. */
  until(condition: () => boolean): Promise<boolean> {
    return new Promise((resolve) => {
      const look = () => {
        const holds = condition();
        if (!holds && !this.isOver) return;
        this.waiters.delete(look);
        resolve(holds);
      };
      this.waiters.add(look);
      look();
    });
  }

  /** Resolves once all the sagas that are allowed have ended. */
  drained(): Promise<boolean> {
    return this.until(() => this.ended >= this.allowed);
  }

  /** The customers go home. */
  giveUp(): void {
    clearTimeout(this.patience);
    this.counter.log.close();
    this.over.abort();
    for (const look of this.waiters) look();
  }

  /** Lets all the sagas run, stops the clients, and checks their logs against what the nodes at `urls` show. */
  async finish({ urls = this.settings.urls } = {}): Promise<Report> {
    this.allow(Infinity);
    await this.drained();
    await this.stopClients();
    const deaths = this.workers.flatMap((worker) => worker.deaths);
    if (deaths.length > 0) throw new Error(`A worker ended by itself:\n${deaths.join('\n')}`);
    const logs = await readLogs(this.folder);
    const { apiKey, namespace } = this.settings;
    return reportOn(logs, await observe(new Millrace({ url: urls.join(','), apiKey, namespace })));
  }

  async dispose(): Promise<void> {
    await this.stopClients();
    await rm(this.folder, { recursive: true, force: true });
  }

  private async stopClients(): Promise<void> {
    this.giveUp();
    await Promise.all(this.workers.map((worker) => worker.kill()));
  }

  /** On a slow machine too many at once would make every lease run out and every call time out, for ever. */
  private pace(tookMs: number): void {
    const wanted = this.window + (tookMs < this.leaseMs / 2 ? 1 : -3);
    this.window = Math.max(SMALLEST_WINDOW, Math.min(wanted, this.settings.concurrency));
  }

  private goOn(): void {
    if (this.over.signal.aborted) return;
    this.patience.refresh();
    while (this.begun < this.allowed && this.begun - this.ended < Math.min(this.window, this.settings.concurrency)) {
      void playCustomer(planSaga(this.begun++), this.counter).then(() => {
        this.ended++;
        this.goOn();
      });
    }
    for (const look of this.waiters) look();
  }
}

export async function startWorkload(options: WorkloadOptions): Promise<Workload> {
  const namespace = `sagas-${randomBytes(4).toString('hex')}`;
  const settings = { ...DEFAULTS, allowed: options.sagas, ...options, namespace };
  const millrace = new Millrace({ url: settings.urls.join(','), apiKey: settings.apiKey, namespace });
  await millrace.createNamespace({ name: namespace, partitions: settings.partitions });
  await millrace.deploy([new URL('./saga.bpmn', import.meta.url)]);

  const folder = await mkdtemp(join(tmpdir(), 'millrace-sagas-'));
  let workload: Workload | undefined;
  try {
    workload = new Workload(settings, folder, await buildProgram('e2e/faults/sagas/worker.fixture.ts', folder));
    await Promise.all(workload.workers.map((worker) => worker.start()));
    workload.allow(settings.allowed);
    return workload;
  } catch (error) {
    await (workload?.dispose() ?? rm(folder, { recursive: true, force: true }));
    throw error;
  }
}
