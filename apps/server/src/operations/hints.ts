import { randomUUID } from 'node:crypto';
import { Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import type pg from 'pg';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import type { CockpitNews } from '../inbox/live/cockpit-news.ts';
import { mergeNews, type News } from '../inbox/live/news.ts';
import { Watchers } from '../inbox/live/watchers.ts';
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
  inbox?: News[];
  cockpit?: CockpitNews[];
}

const CHANNEL = 'millrace';
const NOTIFY = statement(`SELECT pg_notify('${CHANNEL}', payload) FROM unnest($1::text[]) payload`);
const GATHER_MS = 10;
const RECONNECT_MS = 1000;
/** PostgreSQL takes 8,000 bytes. */
const MAX_LIST_BYTES = 7000;

function parseHint(payload = ''): Hint | undefined {
  try {
    const hint = JSON.parse(payload) as Hint;
    return Array.isArray(hint.jobs) && Array.isArray(hint.closed) ? hint : undefined;
  } catch {
    return undefined;
  }
}

const bytesOf = (item: unknown): number => Buffer.byteLength(JSON.stringify(item)) + 1;

/** Lists that each fit into one hint. */
function inPortions<Item>(items: Item[]): Item[][] {
  const portions: Item[][] = [];
  let bytes = Infinity;
  for (const item of items) {
    const size = bytesOf(item);
    if (bytes + size > MAX_LIST_BYTES) {
      portions.push([]);
      bytes = 0;
    }
    portions.at(-1)?.push(item);
    bytes += size;
  }
  return portions;
}

/** News for a very large audience goes without its keys, so that it need not say who is barred. */
const fitting = (news: News): News[] =>
  bytesOf(news) <= MAX_LIST_BYTES ? [news] : news.to.map((tag) => ({ ...news, keys: [], to: [tag], barred: [] }));

/**
 * Tells the other nodes of new jobs, closed workflows, and changed inboxes and cockpits. It is sent after the commit,
 * because inside one, NOTIFY takes a lock on the whole server. A hint that is lost costs only time.
 */
@Injectable()
export class Hints implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly node = randomUUID();
  private readonly jobs = new Set<number>();
  private closed: string[] = [];
  private inbox: News[] = [];
  private cockpit: CockpitNews[] = [];
  private listener: pg.Client | undefined;

  constructor(
    private readonly database: Database,
    private readonly commits: Commits,
    private readonly polls: Polls,
    private readonly closings: Closings,
    private readonly watchers: Watchers,
    private readonly shutdown: Shutdown,
  ) {}

  onApplicationBootstrap(): void {
    if (this.database.embedded) return;
    const sending = new Routine('Sending hints', RECONNECT_MS, this.shutdown, () => this.send());
    this.commits.on('jobs', (partition) => {
      this.jobs.add(partition);
      sending.runWithin(GATHER_MS);
    });
    this.commits.on('closed', (closings) => {
      for (const { name } of closings) this.closed.push(name);
      sending.runWithin(GATHER_MS);
    });
    this.commits.on('inbox', (news) => {
      this.inbox.push(...news);
      sending.runWithin(GATHER_MS);
    });
    this.commits.on('cockpitDigest', (news) => {
      this.cockpit.push(...news);
      sending.runWithin(GATHER_MS);
    });
    new Routine('Listening for hints', RECONNECT_MS, this.shutdown, () => this.listen()).runWithin(0);
  }

  async onApplicationShutdown(): Promise<void> {
    await this.shutdown.finished();
    await this.listener?.end();
  }

  private async send(): Promise<void> {
    if (this.jobs.size + this.closed.length + this.inbox.length + this.cockpit.length === 0) return;
    const blank = { from: this.node, jobs: [], closed: [] };
    const [closed = [], ...moreClosed] = inPortions(this.closed);
    const hints: Hint[] = [
      { ...blank, jobs: [...this.jobs], closed },
      ...moreClosed.map((names) => ({ ...blank, closed: names })),
      ...inPortions(mergeNews(this.inbox).flatMap(fitting)).map((inbox) => ({ ...blank, inbox })),
      ...inPortions(this.cockpit).map((cockpit) => ({ ...blank, cockpit })),
    ];
    this.jobs.clear();
    this.closed = [];
    this.inbox = [];
    this.cockpit = [];
    const payloads = hints.map((one) => JSON.stringify(one));
    await this.database.alone(NOTIFY, payloads);
  }

  private async listen(): Promise<void> {
    if (this.listener) return;
    const client = await this.database.openSession();
    const drop = (): void => {
      if (this.listener === client) this.listener = undefined;
      client.end().catch(() => undefined);
    };
    client.on('error', drop).on('notification', ({ payload }) => this.receive(parseHint(payload)));
    try {
      await client.query(`LISTEN ${CHANNEL}`);
      this.listener = client;
      this.polls.lookAgain();
      this.watchers.lookAgain();
    } catch (error) {
      drop();
      throw error;
    }
  }

  private receive(hint: Hint | undefined): void {
    if (!hint || hint.from === this.node) return;
    for (const partition of hint.jobs) this.polls.lookAgain(partition);
    this.closings.wake(hint.closed.map((name) => ({ name })));
    this.watchers.tell(hint.inbox ?? []);
    this.watchers.tellCockpits(hint.cockpit ?? []);
  }
}
