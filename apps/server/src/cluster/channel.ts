import type pg from 'pg';
import { cutOff, cutOffAfter } from '../database/cut-off.ts';
import type { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { hexDigestOf } from '../storage/hashes.ts';
import { must } from '../support/collections.ts';

const OWN_SCHEMA = statement<{ name: string }>('SELECT current_schema() AS name');
const NOTIFY = 'SELECT pg_notify($1, payload) FROM unnest($2::text[]) payload';

/** A connection can go silent without closing, as in a failover. */
const ANSWER_SECONDS = 5;

/** Channels belong to a database, which installations in different schemas may share. */
export const channelOf = (schema: string): string => `millrace_${hexDigestOf(schema).slice(0, 16)}`;

const within = <Result>(client: pg.Client, answer: Promise<Result>): Promise<Result> =>
  answer.finally(cutOffAfter(client, ANSWER_SECONDS));

/** The connection on which nodes hear each other. They speak on it too, so that a busy pool delays no hint. */
export class Channel {
  private line: { client: pg.Client; name: string } | undefined;

  constructor(
    private readonly database: Database,
    private readonly receive: (payload: string) => void,
  ) {}

  get isOpen(): boolean {
    return this.line !== undefined;
  }

  async open(): Promise<void> {
    const [schema] = await this.database.transaction((sql) => sql.run(OWN_SCHEMA));
    const name = channelOf(must(schema, 'schema').name);
    const client = await this.database.openSession();
    client.on('error', () => this.drop(client)).on('notification', ({ payload = '' }) => this.receive(payload));
    try {
      await within(client, client.query(`LISTEN ${name}`));
      this.line = { client, name };
    } catch (error) {
      this.drop(client);
      throw error;
    }
  }

  /** If it rejects, the channel is closed. */
  async send(payloads: string[]): Promise<void> {
    const { client, name } = must(this.line, 'open channel');
    try {
      await within(client, client.query(NOTIFY, [name, payloads]));
    } catch (error) {
      this.drop(client);
      throw error;
    }
  }

  async close(): Promise<void> {
    const client = this.line?.client;
    this.line = undefined;
    if (client) await within(client, client.end());
  }

  private drop(client: pg.Client): void {
    if (this.line?.client === client) this.line = undefined;
    cutOff(client, 'the connection for hints has failed');
  }
}
