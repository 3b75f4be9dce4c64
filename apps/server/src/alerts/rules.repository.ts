import type { AlertRule } from '@millrace/api';
import { statement, type Sql } from '../database/sql.ts';
import { decode, encode } from '../storage/codec.ts';
import { must } from '../support/collections.ts';
import { toRfc3339 } from '../time/clock.ts';
import type { Watch } from './watch.ts';

export type Settings = Pick<AlertRule, 'condition' | 'channel' | 'quietFor'>;

export interface Rule extends Settings {
  id: string;
  namespaceId: number;
  name: string;
  enabled: boolean;
  createdAt: number;
  secret: string | null;
  watch: Watch;
  revision: string;
}

interface Row {
  id: string;
  namespace_id: number;
  name: string;
  is_enabled: boolean;
  created_at: Date;
  settings: Buffer;
  secret: Buffer | null;
  watch: Buffer;
  revision: string;
}

const OF_NAMESPACE = statement<Row>('SELECT * FROM alert_rule WHERE namespace_id = $1 ORDER BY name');
const BY_ID = statement<Row>('SELECT * FROM alert_rule WHERE id = $1');
const ENABLED = statement<{ id: string }>('SELECT id FROM alert_rule WHERE is_enabled');

const INSERT = statement<Row>(`
  INSERT INTO alert_rule (namespace_id, created_at, watch, name, is_enabled, settings, secret)
  VALUES ($1, $2, $3, $4, $5, $6, $7) RETURNING *`);

/** A rule that is turned off forgets its alerts, and so tells them anew when it is turned on. */
const UPDATE = statement(`
  UPDATE alert_rule SET name = $2, is_enabled = $3, settings = $4, secret = $5, revision = revision + 1,
    watch = CASE WHEN $3 THEN watch ELSE $6 END, next_check_at = '-infinity' WHERE id = $1`);

const DELETE = statement('DELETE FROM alert_rule WHERE id = $1');

/** The rule comes due again by itself, should the node that takes it die. */
const TAKE_DUE = statement<{ id: string }>(`
  UPDATE alert_rule SET next_check_at = now() + interval '15 seconds' WHERE id = (
    SELECT id FROM alert_rule WHERE is_enabled AND next_check_at <= now()
    ORDER BY next_check_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED
  ) RETURNING id`);

const SAVE_WATCH = statement<object>(`
  UPDATE alert_rule SET watch = $3, revision = revision + 1, next_check_at = now() + $4 * interval '1 millisecond'
  WHERE id = $1 AND revision = $2 RETURNING id`);

const NOTHING_WATCHED = encode('value', { alerts: [] } satisfies Watch);

const ruleOf = (row: Row): Rule => ({
  ...decode<Settings>('value', row.settings),
  id: row.id,
  namespaceId: row.namespace_id,
  name: row.name,
  enabled: row.is_enabled,
  createdAt: row.created_at.getTime(),
  secret: row.secret && decode<string>('value', row.secret),
  watch: decode<Watch>('value', row.watch),
  revision: row.revision,
});

type Editable = Settings & Pick<Rule, 'name' | 'enabled' | 'secret'>;

const editableColumns = ({ name, enabled, condition, channel, quietFor, secret }: Editable): unknown[] => [
  name,
  enabled,
  encode('value', { condition, channel, quietFor }),
  secret === null ? null : encode('value', secret),
];

export const readRules = async (sql: Sql, namespaceId: number): Promise<Rule[]> =>
  (await sql.run(OF_NAMESPACE, namespaceId)).map(ruleOf);

export const readRule = async (sql: Sql, id: string): Promise<Rule | undefined> =>
  (await sql.run(BY_ID, id)).map(ruleOf)[0];

export const enabledRuleIds = async (sql: Sql): Promise<string[]> => (await sql.run(ENABLED)).map(({ id }) => id);

export const takeDueRule = async (sql: Sql): Promise<string | undefined> => (await sql.run(TAKE_DUE))[0]?.id;

export async function insertRule(sql: Sql, namespaceId: number, now: number, rule: Editable): Promise<Rule> {
  const [row] = await sql.run(INSERT, namespaceId, toRfc3339(now), NOTHING_WATCHED, ...editableColumns(rule));
  return ruleOf(must(row, 'new alert rule'));
}

export async function updateRule(sql: Sql, rule: Rule): Promise<void> {
  await sql.run(UPDATE, rule.id, ...editableColumns(rule), NOTHING_WATCHED);
}

export async function deleteRule(sql: Sql, id: string): Promise<void> {
  await sql.run(DELETE, id);
}

/** False if the rule has been changed or checked since it was read. */
export async function saveWatch(sql: Sql, rule: Rule, watch: Watch, pauseMs: number): Promise<boolean> {
  return (await sql.run(SAVE_WATCH, rule.id, rule.revision, encode('value', watch), pauseMs)).length > 0;
}
