import { randomUUID } from 'node:crypto';
import { definitions, end, processOf, sequence, start } from '@millrace/engine/diagrams';
import { Millrace, paginate } from '@millrace/sdk';
import pg from 'pg';
import { afterAll, beforeAll, expect } from 'vitest';
import { createServerDatabase } from '../../../../e2e/support/citus.ts';
import { People } from '../../../../e2e/support/people.ts';
import type { TestDatabase } from '../../../../e2e/support/postgres.ts';
import { startServer, verifyDatabase, type RunningServer, type ServerOptions } from '../index.ts';
import { splitKey } from '../storage/keys.ts';
import { must } from '../support/collections.ts';

export const ADMIN_KEY = randomUUID();
export const PATIENTLY = { timeout: 30_000, interval: 20 };

export interface Answer {
  status: number;
  headers: Headers;
  // Specs look into whatever came back.
  body: ReturnType<typeof JSON.parse>;
}

export interface Extras {
  key?: string | null;
  idempotencyKey?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export const inLine = (...elements: string[]): string => sequence(start('start'), ...elements, end('end'));

export const nodeOn = (databaseUrl: string, options: Partial<ServerOptions> = {}): Promise<RunningServer> =>
  startServer({ host: '127.0.0.1', port: 0, dataDir: '', databaseUrl, apiKey: ADMIN_KEY, env: {}, ...options });

export async function send(url: string, method: string, body?: unknown, extras: Extras = {}): Promise<Answer> {
  const { key = ADMIN_KEY, idempotencyKey, signal } = extras;
  const isRaw = typeof body === 'string' || body instanceof Uint8Array || body instanceof FormData;
  const headers = {
    ...(key !== null && { authorization: `Bearer ${key}` }),
    ...(idempotencyKey !== undefined && { 'idempotency-key': idempotencyKey }),
    ...(body !== undefined && !(body instanceof FormData) && { 'content-type': 'application/json' }),
    ...extras.headers,
  };
  const response = await fetch(url, { method, headers, signal, body: isRaw ? body : JSON.stringify(body) });
  const text = await response.text();
  const isJson = response.headers.get('content-type')?.includes('json');
  return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
}

/** One namespace, as seen through one node. */
export class Tenant {
  readonly sdk: Millrace;
  readonly people: People;

  constructor(
    readonly node: { url: string },
    readonly name: string,
  ) {
    this.sdk = new Millrace({ url: node.url, apiKey: ADMIN_KEY, namespace: name });
    this.people = new People({ url: node.url, apiKey: ADMIN_KEY, namespace: name });
  }

  via(node: { url: string }): Tenant {
    return new Tenant(node, this.name);
  }

  post(path: string, body: unknown = {}, extras?: Extras): Promise<Answer> {
    return send(`${this.node.url}/v1/namespaces/${this.name}${path}`, 'POST', body, extras);
  }

  get(path: string, extras?: Extras): Promise<Answer> {
    return send(`${this.node.url}/v1/namespaces/${this.name}${path}`, 'GET', undefined, extras);
  }

  /** Deploys the process `main`, which holds `content`, and any others. */
  deploy(content: string, ...others: string[]) {
    const processes = [processOf('main', content), ...others];
    return this.sdk.deploy(
      processes.map((process, index) => ({ name: `${index}.bpmn`, content: definitions(process) })),
    );
  }

  start(workflowId: string, input = {}) {
    return this.sdk.start({ workflowType: 'main', workflowId, input });
  }

  async job(type: string, more = {}) {
    const { jobs } = await this.sdk.activateJobs({ types: [type], worker: 'spec', wait: '30s', ...more });
    expect(jobs).toHaveLength(1);
    return jobs[0];
  }

  async events(workflowId: string, type?: string) {
    const events = [];
    for await (const event of paginate((cursor) => this.sdk.history(workflowId, { cursor, limit: 1000 })))
      events.push(event);
    return events.filter((event) => event.type === (type ?? event.type));
  }

  async count(filter?: string): Promise<number> {
    return (await this.sdk.count({ filter })).count;
  }

  advance(duration: string) {
    return this.sdk.advanceClock({ duration });
  }
}

export interface Cluster {
  nodes: RunningServer[];
  databaseUrl: string;
  /** A new namespace, through the first node. It has eight partitions, unless the spec is about what happens within one. */
  tenant(options?: { partitions: number }): Promise<Tenant>;
  query(text: string, values?: unknown[]): Promise<Answer['body'][]>;
  /** Takes a lock in a transaction of its own, and gives the function that lets it go. */
  hold(lock: string): Promise<() => Promise<void>>;
  holdInstance(key: string): Promise<() => Promise<void>>;
}

/** Nodes in this process, on a database of their own. After the file's specs, that database must verify. */
export function useNodes(count: number, options: Partial<ServerOptions> = {}): Cluster {
  let database: TestDatabase;
  let pool: pg.Pool;
  const first = (): RunningServer => must(cluster.nodes[0], 'node');
  const cluster: Cluster = {
    nodes: [],
    databaseUrl: '',
    async tenant({ partitions } = { partitions: 8 }) {
      const name = randomUUID();
      await send(`${first().url}/v1/namespaces`, 'POST', { name, partitions });
      return new Tenant(first(), name);
    },
    query: async (text, values) => (await pool.query(text, values)).rows,
    async hold(lock) {
      const client = await pool.connect();
      await client.query(`BEGIN; ${lock}`);
      return () => client.query('COMMIT').then(() => client.release());
    },
    holdInstance: (key) =>
      cluster.hold(`SELECT FROM instance WHERE partition = ${splitKey(key).partition} AND key = ${key} FOR UPDATE`),
  };
  beforeAll(async () => {
    database = await createServerDatabase();
    cluster.databaseUrl = database.url;
    pool = new pg.Pool({ connectionString: database.url }).on('error', () => undefined);
    cluster.nodes = await Promise.all(Array.from({ length: count }, () => nodeOn(database.url, options)));
  });
  afterAll(async () => {
    await Promise.all([pool.end(), ...cluster.nodes.map((node) => node.close())]);
    const { differences } = await verifyDatabase({ dataDir: '', databaseUrl: database.url });
    await database.drop();
    expect(differences).toEqual([]);
  });
  return cluster;
}

export const refusal = (status: number, code: string, detail: string | RegExp = '') => ({
  status,
  body: {
    status,
    code,
    detail: typeof detail === 'string' ? expect.stringContaining(detail) : expect.stringMatching(detail),
  },
});

export const times = <Item>(count: number, make: (index: number) => Promise<Item>): Promise<Item[]> =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

export async function metric({ url }: { url: string }, name: string): Promise<number> {
  const { body } = await send(`${url}/metrics`, 'GET');
  return Number(new RegExp(`^millrace_${name} (\\S+)$`, 'm').exec(body)?.[1]);
}
