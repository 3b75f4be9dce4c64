import { EventEmitter } from 'node:events';
import pg from 'pg';
import { must } from '../support/collections.ts';
import { Choice } from './choice.ts';
import { cutOff } from './cut-off.ts';
import { DatabaseUnavailable } from './errors.ts';
import { HostWatch } from './host-watch.ts';
import type { Host } from './hosts.ts';
import { limitUnreadTime } from './frozen.ts';
import { probe, type Check, type ProbeOptions, type Sighting } from './probe.ts';

export interface PrimaryOptions {
  /** For a command that only reads, or promotes: if no host takes writes, one that does not will do. */
  allowStandby?: boolean;
}

export interface PrimaryNews {
  /** Connections have broken, so whatever was not committed may be gone. */
  lost: [];
  away: [reason: string];
  /** After `away`, or on going straight to another host. */
  back: [host: string];
}

/** Work that fails or is slow asks for a probe at once. Only another host's promotion gives no such sign. */
const PAUSE_MS = 5000;
const PAUSE_AMONG_SEVERAL_MS = 1000;
const PAUSE_WHILE_AWAY_MS = 250;
/** So long does work wait for a database that is away, so that a blink costs no errors. */
const GRACE_MS = 1000;
const STALLED = 'commits are waiting for a synchronous standby, and none confirms them. Bring one back';

/** A connection that breaks also fails its next statement, which is where that is handled. */
const ignore = (): void => undefined;

/** Knows which of the hosts takes writes. Its connections all lead there, and are cut when that changes. */
export class Primary extends EventEmitter<PrimaryNews> {
  /** A pool with this follows the primary. */
  readonly poolConfig: pg.PoolConfig;
  private readonly Client: new () => pg.Client;
  private readonly watches: HostWatch[];
  private readonly probing: ProbeOptions;
  private readonly choice: Choice;
  private readonly connections = new Set<pg.Client>();
  private readonly waiting = new Set<() => void>();
  private inUse: HostWatch | undefined;
  private lastUsed: HostWatch;
  private trouble: string | undefined;
  private hearings = 0;

  private constructor(hosts: Host[], { allowStandby = false }: PrimaryOptions) {
    super();
    this.probing = { checks: [], readsTimeline: hosts.length > 1 };
    this.choice = new Choice(allowStandby);
    const owner = {
      ...this.probing,
      pauseMs: (): number => (this.isAway ? PAUSE_WHILE_AWAY_MS : hosts.length > 1 ? PAUSE_AMONG_SEVERAL_MS : PAUSE_MS),
      connectionsTo: (watch: HostWatch): pg.Client[] => (watch === this.inUse ? [...this.connections] : []),
      onReport: (): void => this.choose(),
    };
    this.watches = hosts.map((host) => new HostWatch(host, owner));
    this.lastUsed = must(this.watches[0], 'host');
    this.Client = this.clientClass();
    this.poolConfig = {
      Client: this.Client,
      connectionTimeoutMillis: this.lastUsed.host.config.connectionTimeoutMillis,
      // oxlint-disable-next-line typescript/no-misused-promises -- The pool awaits it, though its types do not say so.
      onConnect: (client) => this.vet(client as pg.Client),
    };
  }

  static async open(hosts: Host[], options: PrimaryOptions): Promise<Primary> {
    const primary = new Primary(hosts, options);
    await primary.chooseAnew();
    if (primary.trouble === undefined) return primary;
    await primary.close();
    const [cause] = primary.watches.flatMap(({ report }) => ('failure' in report ? [report.failure] : []));
    throw new DatabaseUnavailable(primary.trouble, { cause });
  }

  get isAway(): boolean {
    return this.trouble !== undefined;
  }

  /** Of the host in use. */
  get sighting(): Sighting | undefined {
    const report = this.inUse?.report;
    return report && !('failure' in report) ? report : undefined;
  }

  /** Rejects if the database is away, and does not come back in a moment. */
  async whenReady(): Promise<void> {
    if (!this.isAway) return;
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        clearTimeout(timer);
        this.waiting.delete(wake);
        resolve();
      };
      const timer = setTimeout(wake, GRACE_MS);
      this.waiting.add(wake);
    });
    this.refuseIfAway();
  }

  async lookAgain(): Promise<void> {
    await Promise.all(this.watches.map((watch) => watch.look()));
  }

  /** Rejects if no host passes it. */
  async addCheck(check: Check): Promise<void> {
    this.probing.checks.push(check);
    await this.chooseAnew();
    this.refuseIfAway();
  }

  /** A connection outside any pool. */
  async connect(): Promise<pg.Client> {
    await this.whenReady();
    const client = new this.Client();
    try {
      await client.connect();
      await this.vet(client);
      return client;
    } catch (error) {
      cutOff(client, 'it cannot be used');
      throw error;
    }
  }

  async close(): Promise<void> {
    for (const watch of this.watches) watch.stop();
    // Connections that are saying goodbye to a silent host would keep the process alive.
    setTimeout(() => this.cutAll('the database was closed'), GRACE_MS).unref();
  }

  private clientClass(): new () => pg.Client {
    const { connections } = this;
    const config = (): pg.ClientConfig => ({ ...this.lastUsed.host.config, pipeline: true });
    return class extends pg.Client {
      constructor() {
        super(config());
        connections.add(this);
        this.on('error', ignore).connection.once('end', () => connections.delete(this));
      }
    };
  }

  /** An address may lead elsewhere since the last probe. */
  private async vet(client: pg.Client): Promise<void> {
    this.refuseIfAway();
    const report = await probe(client, this.probing, [...this.connections]).catch((failure: unknown) => ({ failure }));
    const objection = this.choice.objectionTo(report);
    if (objection === undefined) return 'failure' in report || report.isPooled ? undefined : limitUnreadTime(client);
    void this.lastUsed.lookAfresh();
    throw new DatabaseUnavailable(`${this.lastUsed.host.name}: ${objection}`);
  }

  private refuseIfAway(): void {
    if (this.trouble !== undefined) throw new DatabaseUnavailable(this.trouble);
  }

  /** Hears every host out first, so that a former primary does not win by being quick. */
  private async chooseAnew(): Promise<void> {
    this.hearings++;
    await this.lookAgain();
    this.hearings--;
    this.choice.forget();
    this.choose();
  }

  private choose(): void {
    if (this.hearings > 0) return;
    const [before, wasAway] = [this.inUse, this.isAway];
    const chosen = (this.inUse = this.choice.among(this.watches, before));
    this.lastUsed = chosen ?? this.lastUsed;
    this.trouble = this.describeTrouble();
    if (chosen !== before) {
      this.cutAll(this.trouble ?? `${this.lastUsed.host.name} is the primary now`);
      this.emit('lost');
    }
    if (this.trouble !== undefined) {
      if (!wasAway) this.emit('away', this.trouble);
    } else if (wasAway || chosen !== before) {
      for (const wake of this.waiting) wake();
      this.emit('back', this.lastUsed.host.name);
    }
  }

  private describeTrouble(): string | undefined {
    // Each further commit would wait too, and keep one of the server's connections even after we had given it up.
    if (this.inUse) return this.sighting?.isStalled ? `${this.inUse.host.name}: ${STALLED}` : undefined;
    return this.watches.map(({ host, report }) => `${host.name}: ${this.choice.objectionTo(report)}`).join('; ');
  }

  private cutAll(why: string): void {
    for (const client of this.connections) cutOff(client, why);
  }
}
