import type { Page, ResponseOf, UnmatchedMessage, Variables } from '@millrace/api';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores } from '../cluster/chores.ts';
import { Database } from '../database/database.ts';
import { statement, type Sql } from '../database/sql.ts';
import { deleteByKeys, Insert, type RowOf } from '../database/table.ts';
import { notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { DEFAULT_PAGE_SIZE, pageOf, readCursor } from '../http/paging.ts';
import { Limits } from '../limits.ts';
import { decode } from '../storage/codec.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { keyInPath, type Caller } from '../write-path/requests.ts';
import type { Message } from './messages.sql.ts';
import { awaitedNames, nearestTo } from './near-subscriptions.ts';

interface Row extends Pick<UnmatchedMessage, 'key' | 'name' | 'correlationKey' | 'messageId'> {
  published_at: Date;
  expires_at: Date;
}

/** With the limit on their number, this bounds what the list stores. */
const MAX_KEPT_BYTES = 32 * 1024;

const COLUMNS = {
  key: 'bigint',
  namespace_id: 'integer',
  name: 'text',
  correlation_key: 'text',
  message_id: 'text',
  published_at: 'timestamptz',
  expires_at: 'timestamptz',
  variables: 'bytea',
} as const;

const ADD = new Insert('unmatched_message', COLUMNS, 'ON CONFLICT DO NOTHING');
export const REMOVE = deleteByKeys('unmatched_message');

const OWN_VARIABLES = 'SELECT variables FROM message WHERE partition = $1 AND key = unmatched_message.key';

const COPY_VARIABLES = statement(`
  UPDATE unmatched_message SET variables = (${OWN_VARIABLES} AND length(variables) <= ${MAX_KEPT_BYTES})
  WHERE partition = $1 AND key = ANY($2::bigint[])`);

const FIELDS = 'key, name, correlation_key AS "correlationKey", message_id AS "messageId", published_at, expires_at';

const ONE = statement<Row & { variables: Buffer | null }>(`
  SELECT ${FIELDS}, coalesce(variables, (${OWN_VARIABLES})) AS variables
  FROM unmatched_message WHERE partition = $1 AND key = $2 AND namespace_id = $3`);

const NEWEST_FIRST = 'ORDER BY published_at DESC, key DESC';

/** It applies both bounds itself, so the list does not depend on when the last trimming was. */
const SEARCH = statement<Row>(`
  SELECT ${FIELDS}
  FROM (SELECT * FROM unmatched_message WHERE namespace_id = $1 AND published_at >= $2 ${NEWEST_FIRST} LIMIT $3) kept
  WHERE ($4::text IS NULL OR name = $4) AND ($5::text IS NULL OR correlation_key = $5)
    AND ($6::timestamptz IS NULL OR (published_at, key) < ($6, $7::bigint))
  ${NEWEST_FIRST} LIMIT $8`);

const ROWS_PER_STATEMENT = 2000;

/** Removes those from before $1, and those beyond the newest $2 of their namespace. */
const TRIM = statement<object>(`
  DELETE FROM unmatched_message WHERE (key, partition) IN (
    SELECT old.* FROM namespace LEFT JOIN LATERAL (
      SELECT published_at, key FROM unmatched_message WHERE namespace_id = namespace.id AND published_at >= $1
      ${NEWEST_FIRST} OFFSET $2 LIMIT 1
    ) surplus ON true, LATERAL (
      SELECT key, partition FROM unmatched_message WHERE namespace_id = namespace.id
        AND (published_at, key) <= (coalesce(surplus.published_at, $1), coalesce(surplus.key, 0))
      LIMIT ${ROWS_PER_STATEMENT} FOR UPDATE SKIP LOCKED
    ) old LIMIT ${ROWS_PER_STATEMENT}
  ) RETURNING key`);

/** Citus cannot look into the shards once for each namespace, so it numbers all the rows. */
const TRIM_ON_CITUS = statement<object>(`
  DELETE FROM unmatched_message WHERE (key, partition) IN (
    SELECT key, partition FROM (
      SELECT key, partition, published_at, row_number() OVER (PARTITION BY namespace_id ${NEWEST_FIRST}) AS place
      FROM unmatched_message
    ) numbered WHERE published_at < $1 OR place > $2 LIMIT ${ROWS_PER_STATEMENT}
  ) RETURNING key`);

const TRIM_EVERY_MS = 60_000;

function rowOf(message: Message, variables?: Buffer): RowOf<typeof COLUMNS> {
  return {
    key: message.key,
    namespace_id: message.namespaceId,
    name: message.name,
    correlation_key: message.correlationKey,
    message_id: message.messageId,
    published_at: message.publishedAt,
    expires_at: message.expiresAt,
    variables: variables && variables.length <= MAX_KEPT_BYTES ? variables : null,
  };
}

const isUntaken = ({ takenBy }: Message): boolean => takenBy.length === 0;

/** Lists the messages that no one has, and drops those that someone has now. A refused delivery lists one again. */
export async function noteUnmatched(
  sql: Sql,
  partition: number,
  added: { message: Message; variables: Buffer }[],
  changed: Message[],
): Promise<void> {
  const taken = changed.filter((message) => !isUntaken(message)).map(({ key }) => key);
  const again = changed.filter(isUntaken).map((message) => rowOf(message));
  const rows = added.flatMap(({ message, variables }) => (isUntaken(message) ? [rowOf(message, variables)] : []));
  await Promise.all([
    ADD.run(sql, partition, [...rows, ...again]),
    sql.runFor(
      again,
      COPY_VARIABLES,
      partition,
      again.map(({ key }) => key),
    ),
    sql.runFor(taken, REMOVE, partition, taken),
  ]);
}

/** The message whose key is in the path. Larger variables are still there for as long as it is buffered. */
export async function readUnmatched(sql: Sql, call: Caller): Promise<Row & { variables: Buffer | null }> {
  const { partition } = keyInPath(call, 'message');
  const [row] = await sql.run(ONE, partition, call.id, call.namespace.id);
  if (row) return row;
  const detail = 'No unmatched message has this key. It may have been delivered or dismissed: look at the list again.';
  throw notFound('MESSAGE_NOT_FOUND', detail);
}

/** Keeps the messages that matched nothing in view, for a bounded time and number. */
@Injectable()
export class UnmatchedMessages implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly limits: Limits,
    private readonly chores: Chores,
    private readonly shutdown: Shutdown,
  ) {}

  onApplicationBootstrap(): void {
    this.chores.every('Trimming unmatched messages', TRIM_EVERY_MS, () => this.trim());
  }

  async search({ namespace: { id }, body }: Call<'searchUnmatchedMessages'>): Promise<Page<UnmatchedMessage>> {
    // Each item costs a search of its own, so a page is never longer than the default.
    const limit = Math.min(body.limit ?? Infinity, DEFAULT_PAGE_SIZE);
    const after = body.cursor == null ? undefined : readCursor(body.cursor);
    const wanted = [body.name, body.correlationKey?.toString(), after?.time, after?.key, limit + 1];
    const [rows, names] = await this.database.transaction((sql) =>
      Promise.all([sql.run(SEARCH, id, ...this.bounds(), ...wanted), awaitedNames(sql, id)]),
    );
    const page = pageOf(
      rows,
      limit,
      ({ published_at: time, key }) => ({ time, key }),
      (row) => row,
    );
    const items: UnmatchedMessage[] = [];
    for (const row of page.items) items.push(await this.itemOf(id, names, row));
    return { items, next: page.next };
  }

  async get(call: Call<'getUnmatchedMessage'>): Promise<ResponseOf<'getUnmatchedMessage'>> {
    const { id } = call.namespace;
    const [{ variables, ...row }, names] = await this.database.transaction(
      async (sql) => [await readUnmatched(sql, call), await awaitedNames(sql, id)] as const,
    );
    return { ...(await this.itemOf(id, names, row)), variables: variables && decode<Variables>('value', variables) };
  }

  private async itemOf(namespaceId: number, names: string[], row: Row): Promise<UnmatchedMessage> {
    const { published_at, expires_at, ...message } = row;
    return {
      ...message,
      publishedAt: published_at.toISOString(),
      expiresAt: expires_at.toISOString(),
      buffered: expires_at > published_at && expires_at.getTime() > this.clock.now(),
      nearest: await this.database.transaction((sql) => nearestTo(sql, namespaceId, names, message)),
    };
  }

  private bounds(): [since: string, count: number] {
    return [toRfc3339(Math.max(0, this.clock.now() - this.limits.unmatchedMs)), this.limits.unmatchedMessages];
  }

  private async trim(): Promise<void> {
    for (let removed = ROWS_PER_STATEMENT; removed === ROWS_PER_STATEMENT && !this.shutdown.signal.aborted;) {
      removed = (
        await this.database.transaction((sql) => sql.run(sql.isDistributed ? TRIM_ON_CITUS : TRIM, ...this.bounds()))
      ).length;
    }
  }
}
