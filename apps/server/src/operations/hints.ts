import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import pg from 'pg';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { Polls } from '../jobs/polls.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Closings } from '../workflows/closings.ts';
import { Commits } from '../write-path/commits.ts';

interface Hint {
  from: string;
  /** Partitions. */
  jobs: number[];
  /** By `workflowName`. */
  closed: string[];
}

const CHANNEL = 'millrace';
const NOTIFY = statement(`SELECT pg_notify('${CHANNEL}', payload) FROM unnest($1::text[]) payload`);
const GATHER_MS = 10;
const RECONNECT_MS = 1000;
/** PostgreSQL takes 8,000 bytes. */
const MAX_NAME_BYTES = 7000;

function parseHint(payload = ''): Hint | undefined {
  try {
    const hint = JSON.parse(payload) as Hint;
    return Array.isArray(hint.jobs) && Array.isArray(hint.closed) ? hint : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Tells the other nodes of new jobs and closed workflows. It is sent after the commit, because inside one, NOTIFY takes
 * a lock on the whole server. A hint that is lost costs only time.
 */
@Injectable()
export class Hints implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly node = randomUUID();
  private readonly jobs = new Set<number>();
  private closed: string[] = [];
  private listener: pg.Client | undefined;

  constructor(
    private readonly database: Database,
    private readonly commits: Commits,
    private readonly polls: Polls,
    private readonly closings: Closings,
    private readonly shutdown: Shutdown,
  ) {}

  onApplicationBootstrap(): void {
    if (this.database.embedded) return;
    const sending = new Routine('Sending hints', RECONNECT_MS, this.shutdown, () => this.send());
    this.commits.on('jobs', (partition) => {
      this.jobs.add(partition);
      sending.runWithin(GATHER_MS);
    });
    this.commits.on('closed', (names) => {
      this.closed.push(...names);
      sending.runWithin(GATHER_MS);
    });
    new Routine('Listening for hints', RECONNECT_MS, this.shutdown, () => this.listen()).runWithin(0);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.shutdown.finished();
    await this.listener?.end();
  }

  private async send(): Promise<void> {
    if (this.jobs.size + this.closed.length === 0) return;
    let hint: Hint = { from: this.node, jobs: [...this.jobs], closed: [] };
    const hints = [hint];
    let bytes = 0;
    for (const name of this.closed) {
      const size = Buffer.byteLength(JSON.stringify(name)) + 1;
      bytes += size;
      if (bytes > MAX_NAME_BYTES) {
        hints.push((hint = { from: this.node, jobs: [], closed: [] }));
        bytes = size;
      }
      hint.closed.push(name);
    }
    this.jobs.clear();
    this.closed = [];
    const payloads = hints.map((one) => JSON.stringify(one));
    await this.database.transaction((sql) => sql.run(NOTIFY, payloads));
  }

  private async listen(): Promise<void> {
    if (this.listener) return;
    const client = new pg.Client(this.database.config);
    const drop = (): void => {
      if (this.listener === client) this.listener = undefined;
      client.end().catch(() => undefined);
    };
    client.on('error', drop).on('notification', ({ payload }) => this.receive(parseHint(payload)));
    try {
      await client.connect();
      await client.query(`LISTEN ${CHANNEL}`);
      this.listener = client;
      this.polls.lookAgain();
    } catch (error) {
      drop();
      throw error;
    }
  }

  private receive(hint: Hint | undefined): void {
    if (!hint || hint.from === this.node) return;
    for (const partition of hint.jobs) this.polls.lookAgain(partition);
    this.closings.wake(hint.closed);
  }
}
