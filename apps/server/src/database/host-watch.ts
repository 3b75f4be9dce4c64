import pg from 'pg';
import type { Report } from './choice.ts';
import { cutOff } from './cut-off.ts';
import { DatabaseUnavailable } from './errors.ts';
import type { Host } from './hosts.ts';
import { probe, type ProbeOptions, type Sighting } from './probe.ts';

interface Owner extends ProbeOptions {
  pauseMs(): number;
  connectionsTo(watch: HostWatch): pg.Client[];
  onReport(): void;
}

/** Probes one host again and again, on a connection that it keeps. */
export class HostWatch {
  report: Report = { failure: new DatabaseUnavailable('it has not been asked yet') };
  private client: pg.Client | undefined;
  private timer: NodeJS.Timeout | undefined;
  private last: Promise<void> = Promise.resolve();
  private next: Promise<void> | undefined;
  private isProbing = false;
  private wantsNewSession = false;
  private isStopped = false;

  constructor(
    readonly host: Host,
    private readonly owner: Owner,
  ) {}

  /** Resolves after a probe that began no earlier than this call. */
  look(): Promise<void> {
    return (this.next ??= this.last =
      this.last.then(() => {
        this.next = undefined;
        return this.round();
      }));
  }

  /** For when a new connection has found the host otherwise than the kept one does, as behind an address that has moved. */
  lookAfresh(): Promise<void> {
    this.wantsNewSession = true;
    return this.look();
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
    this.drop();
  }

  private async round(): Promise<void> {
    if (this.isStopped) return;
    clearTimeout(this.timer);
    if (this.wantsNewSession) this.drop();
    this.wantsNewSession = false;
    this.isProbing = true;
    const report = await this.sight().catch((failure: unknown) => ({ failure }));
    this.isProbing = false;
    if (this.isStopped) return;
    // A session keeps the read-only default that it began with, so it would never see that lifted.
    if ('failure' in report || (!report.takesWrites && !report.isStandby)) this.drop();
    this.report = report;
    this.owner.onReport();
    this.timer = setTimeout(() => void this.look(), this.owner.pauseMs());
  }

  private async sight(): Promise<Sighting> {
    if (this.client) {
      try {
        return await probe(this.client, this.owner, this.owner.connectionsTo(this));
      } catch (error) {
        // Silence speaks of the host. A connection that was closed may have been the only one.
        if (error instanceof DatabaseUnavailable || this.isStopped) throw error;
        this.drop();
      }
    }
    const client = (this.client = new pg.Client(this.host.config));
    client.on('error', () => {
      if (this.client !== client || this.isProbing) return;
      void this.lookAfresh();
    });
    await client.connect();
    return probe(client, this.owner, this.owner.connectionsTo(this));
  }

  private drop(): void {
    const { client } = this;
    this.client = undefined;
    if (client) cutOff(client, 'the probe has ended');
  }
}
