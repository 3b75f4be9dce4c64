import type { Alert, AlertCondition, AlertDelivery, AlertRule } from '@millrace/api';
import { statement, type Sql } from '../../database/sql.ts';
import { encode } from '../../storage/codec.ts';
import { groupBy } from '../../support/collections.ts';
import { toRfc3339 } from '../../time/clock.ts';
import type { Rule } from '../rules.repository.ts';
import { alertView, type Watched } from '../watch.ts';
import { recipientsOf } from './channels.ts';

/** What a delivery says. It is the same at every attempt, whatever becomes of its rule. */
export interface Message {
  type: AlertDelivery['type'];
  rule: { id: string; name: string; condition: AlertCondition };
  alerts: Alert[];
}

export interface DeliveryRow {
  id: string;
  namespace_id: number;
  rule_id: string;
  message_id: string;
  is_test: boolean;
  recipient: string;
  created_at: Date;
  message: Buffer;
  status: AlertDelivery['status'];
  attempts: number;
  last_attempt_at: Date | null;
  last_result: string | null;
}

const ADD = statement<{ id: string }>(`
  INSERT INTO alert_delivery (namespace_id, rule_id, is_test, created_at, message, recipient, message_id)
  SELECT $1, $2, $3, $4, $5, recipient, 'msg_' || replace(gen_random_uuid()::text, '-', '')
  FROM unnest($6::text[]) recipient RETURNING id`);

const PENDING = `rule_id = $1 AND status = 'pending'`;

const CANCEL = statement(`
  UPDATE alert_delivery SET status = 'canceled', last_result = $2 WHERE ${PENDING} AND recipient <> ALL($3::text[])`);

const READDRESS = statement(`UPDATE alert_delivery SET recipient = $2 WHERE ${PENDING}`);

const PENDING_TEST = statement<object>(`SELECT id FROM alert_delivery WHERE ${PENDING} AND is_test LIMIT 1`);

const UNREACHED = statement<{ rule_id: string; recipient: string; result: string }>(`
  SELECT asked.rule_id, asked.recipient, latest.last_result AS result
  FROM unnest($1::bigint[], $2::text[]) asked (rule_id, recipient), LATERAL (
    SELECT status, last_result FROM alert_delivery WHERE rule_id = asked.rule_id AND recipient = asked.recipient
      AND attempts > 0 ORDER BY last_attempt_at DESC, id DESC LIMIT 1
  ) latest WHERE latest.status IN ('pending', 'failed')`);

/** Gives the id of the delivery to each recipient. */
export async function addDeliveries(
  sql: Sql,
  { id, namespaceId, name, condition, channel }: Rule,
  type: Message['type'],
  alerts: Watched[],
  now: number,
): Promise<string[]> {
  const message: Message = { type, rule: { id, name, condition }, alerts: alerts.map((alert) => alertView(id, alert)) };
  const values = [type === 'alert.test', toRfc3339(now), encode('value', message), recipientsOf(channel)];
  return (await sql.run(ADD, namespaceId, id, ...values)).map((row) => row.id);
}

export async function cancelDeliveries(sql: Sql, ruleId: string, why: string): Promise<void> {
  await sql.run(CANCEL, ruleId, why, []);
}

/** After a change of channel. What waits for a webhook goes to its new address, since that is how a typo is mended. */
export async function redirectDeliveries(sql: Sql, { id, channel }: Rule): Promise<void> {
  const recipients = recipientsOf(channel);
  if (channel.type === 'webhook') await sql.run(READDRESS, id, ...recipients);
  else await sql.run(CANCEL, id, 'The address was taken off the rule', recipients);
}

export const isTestPending = async (sql: Sql, ruleId: string): Promise<boolean> =>
  (await sql.run(PENDING_TEST, ruleId)).length > 0;

/** Gives, for a rule's id, the recipients whom the latest attempt did not reach. */
export async function readUnreached(sql: Sql, rules: Rule[]): Promise<(ruleId: string) => AlertRule['unreached']> {
  const asked = rules.flatMap(({ id, channel }) => recipientsOf(channel).map((recipient) => ({ id, recipient })));
  const columns = [asked.map(({ id }) => id), asked.map(({ recipient }) => recipient)];
  const byRule = groupBy(await sql.runFor(asked, UNREACHED, ...columns), (row) => row.rule_id);
  return (ruleId) => byRule.get(ruleId)?.map(({ recipient, result }) => ({ recipient, result })) ?? [];
}
