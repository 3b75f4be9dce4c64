import type { RoutableMessage, RoutableSubscription } from '@millrace/engine';
import { ANCHOR } from '../database/citus/anchor.ts';
import { statement, type Statement } from '../database/sql.ts';
import { Insert } from '../database/table.ts';

// A mailbox is a hash, so every statement also gives the namespace and the key, and they are compared.

export interface Addressed {
  mailbox: string;
  namespaceId: number;
  correlationKey: string;
  name: string;
}

export interface Message extends Addressed, RoutableMessage {
  key: string;
  messageId: string | null;
  /** Names the call or the throw that sent it, and is the same if that is made again after a promotion. */
  origin: string;
  publishedAt: number;
}

export interface Subscription extends Addressed, RoutableSubscription {}

export interface StartLock {
  mailbox: string;
  namespaceId: number;
  processId: string;
  workflowId: string;
}

const milliseconds = (column: string): string => `(extract(epoch FROM ${column}) * 1000)::float8`;
const ADDRESS = 'mailbox, namespace_id AS "namespaceId", correlation_key AS "correlationKey", name';

const MESSAGE = `
  key, ${ADDRESS}, message_id AS "messageId", origin, taken_by AS "takenBy", startable, audience,
  ${milliseconds('published_at')} AS "publishedAt", ${milliseconds('expires_at')} AS "expiresAt"`;

export const deliveryLane = (mailbox: string, subscriptionKey: string): string =>
  `message:${mailbox}>${subscriptionKey}`;

/** The subscriptions to which a message is on its way. "?" is the character after ">". */
export const BUSY_SUBSCRIPTIONS = statement<{ key: string; position: string }>(`
  SELECT split_part(pending.lane, '>', 2) AS key, position FROM unnest($2::bigint[]) wanted (mailbox), LATERAL (
    SELECT lane, position FROM follow_up
    WHERE partition = $1 AND lane > 'message:' || wanted.mailbox || '>' AND lane < 'message:' || wanted.mailbox || '?'
    OFFSET 0
  ) pending`);

/** In the partitions $4: for each name and process, the oldest $3 that can take a message. $2 are the busy ones. */
export const FREE_SUBSCRIPTIONS = statement<Subscription>(`
  SELECT key, ${ADDRESS}, process_id AS "processId", repeats, false AS busy, ${milliseconds('created_at')} AS since
  FROM (
    SELECT *, row_number() OVER (PARTITION BY mailbox, name, process_id ORDER BY created_at, key) AS place
    FROM subscription
    WHERE mailbox = ANY($1::bigint[]) AND partition = ANY($4::smallint[]) AND channel = 'message' AND (repeats OR key <> ALL($2::bigint[]))
  ) ranked WHERE place <= $3 ORDER BY created_at, key`);

export const SIGNAL_SUBSCRIPTIONS = statement<{ key: string }>(`
  SELECT key FROM subscription WHERE mailbox = $1 AND namespace_id = $2 AND channel = 'signal' AND name = $3
  ORDER BY created_at, key`);

/**
 * For each wish, the oldest $7 messages that its process has not had: those of one name that were alive when a
 * subscription opened at `since`, or, with no name, those that may start the process.
 */
export const WISHED_MESSAGES = statement<Message>(`
  SELECT found.* FROM unnest($2::bigint[], $3::text[], $4::text[], $5::timestamptz[]) wish (box, topic, process_id, since),
  LATERAL (
    SELECT ${MESSAGE} FROM message
    WHERE partition = $1 AND mailbox = wish.box AND channel = 'message' AND wish.process_id <> ALL(taken_by)
      AND CASE WHEN wish.topic IS NULL THEN wish.process_id = ANY(startable) ELSE name = wish.topic END
      AND CASE WHEN audience IS NULL THEN expires_at > wish.since ELSE wish.topic IS NOT NULL AND audience && $6::bigint[] END
    ORDER BY published_at, key LIMIT $7
  ) found`);

export const MESSAGES_BY_KEY = statement<Message>(
  `SELECT ${MESSAGE} FROM message WHERE partition = $1 AND key = ANY($2::bigint[])`,
);

export const LIVING_TWINS = statement<Message>(`
  SELECT found.* FROM unnest($2::bigint[], $3::text[]) wanted (box, id), LATERAL (
    SELECT ${MESSAGE} FROM message
    WHERE partition = $1 AND mailbox = wanted.box AND message_id = wanted.id AND expires_at > $4 OFFSET 0
  ) found`);

export const START_LOCKS = statement<StartLock>(`
  SELECT mailbox, namespace_id AS "namespaceId", process_id AS "processId", workflow_id AS "workflowId"
  FROM start_lock WHERE partition = $1 AND mailbox = ANY($2::bigint[])`);

export const LOCK_STARTS = new Insert(
  'start_lock',
  { mailbox: 'bigint', namespace_id: 'integer', process_id: 'text', correlation_key: 'text', workflow_id: 'text' },
  'ON CONFLICT (mailbox, namespace_id, process_id, partition) DO UPDATE SET workflow_id = excluded.workflow_id',
);

export const UNLOCK_START = statement(
  'DELETE FROM start_lock WHERE partition = $1 AND mailbox = $2 AND namespace_id = $3 AND process_id = $4',
);

export const SET_TAKEN_BY = statement(
  'UPDATE message SET taken_by = $3 WHERE partition = $1 AND key = ANY($2::bigint[])',
);

/** $2 is JSON, because an array cannot hold lists of different lengths. */
const insertMessages = (partition: string, anchoring = ''): Statement<never> =>
  statement(`
  INSERT INTO message (partition, key, namespace_id, mailbox, channel, name, correlation_key, message_id, published_at,
    expires_at, taken_by, startable, audience, origin, variables)
  SELECT ${partition}, key, "namespaceId", mailbox, channel, name, "correlationKey", "messageId", "publishedAt",
    "expiresAt", "takenBy", startable, audience, origin, variables
  FROM ROWS FROM (
    json_to_recordset($2) AS (key bigint, "namespaceId" integer, mailbox bigint, channel text, name text,
      "correlationKey" text, "messageId" text, "publishedAt" timestamptz, "expiresAt" timestamptz, "takenBy" text[],
      startable text[], audience bigint[], origin text),
    unnest($3::bytea[])
  ) AS sent (key, "namespaceId", mailbox, channel, name, "correlationKey", "messageId", "publishedAt", "expiresAt",
    "takenBy", startable, audience, origin, variables) ${anchoring}`);

export const INSERT_MESSAGES = insertMessages('$1::smallint');
/** As `Insert` does there. */
export const INSERT_MESSAGES_ON_CITUS = insertMessages('anchor.partition', `, ${ANCHOR} WHERE anchor.partition = $1`);
