import type { AlertRule, Page, ResponseOf } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { hasRole } from '../access/principal.ts';
import { recordAudit, type AuditDetails } from '../audit/record.ts';
import { Database } from '../database/database.ts';
import { lockAll, type Sql } from '../database/sql.ts';
import { conflict, notFound } from '../http/api-error.ts';
import type { Call } from '../http/endpoint.ts';
import { Limits, limitVariable } from '../limits.ts';
import { Idempotency } from '../receipts/idempotency.ts';
import { shortHashOf } from '../storage/hashes.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';
import { AlertChecks } from './checks.ts';
import { Channels, recipientsOf } from './delivery/channels.ts';
import { Courier } from './delivery/courier.ts';
import {
  addDeliveries,
  cancelDeliveries,
  isTestPending,
  readUnreached,
  redirectDeliveries,
} from './delivery/outbox.ts';
import { newSigningSecret } from './delivery/signature.ts';
import { deleteRule, insertRule, readRules, updateRule, type Rule } from './rules.repository.ts';
import { checkDurations, DEFAULT_QUIET_TIME } from './settings.ts';
import { alertView, firing } from './watch.ts';

type RuleCall = Call<'changeAlertRule' | 'rotateAlertSecret' | 'deleteAlertRule' | 'testAlertRule'>;
type ChangeCall = Call<'createAlertRule' | 'changeAlertRule' | 'rotateAlertSecret' | 'deleteAlertRule'>;
type Done = Record<string, never>;

function ruleView(rule: Rule, showsUrl: boolean, unreached: AlertRule['unreached'] = []): AlertRule {
  const { id, name, condition, channel, quietFor, enabled, createdAt, watch } = rule;
  return {
    id,
    name,
    condition,
    channel: channel.type === 'webhook' && !showsUrl ? { ...channel, url: new URL(channel.url).origin } : channel,
    quietFor,
    enabled,
    createdAt: toRfc3339(createdAt),
    checkedAt: watch.checkedAt === undefined ? null : toRfc3339(watch.checkedAt),
    alerts: firing(watch).map((alert) => alertView(id, alert)),
    unreached,
  };
}

function refuseTakenName(rules: Rule[], name: string): void {
  if (!rules.some((rule) => rule.name === name)) return;
  throw conflict('ALERT_RULE_EXISTS', `There is an alert rule "${name}" already. Change it, or choose another name.`);
}

@Injectable()
export class AlertRules {
  constructor(
    private readonly database: Database,
    private readonly idempotency: Idempotency,
    private readonly channels: Channels,
    private readonly checks: AlertChecks,
    private readonly courier: Courier,
    private readonly clock: Clock,
    private readonly limits: Limits,
  ) {}

  list({ namespace, principal }: Call<'listAlertRules'>): Promise<Page<AlertRule>> {
    const showsUrl = hasRole(principal, ['operator']);
    return this.database.snapshot(async (sql) => {
      const rules = await readRules(sql, namespace.id);
      const unreachedOf = await readUnreached(sql, rules);
      return { items: rules.map((rule) => ruleView(rule, showsUrl, unreachedOf(rule.id))), next: null };
    });
  }

  create(call: Call<'createAlertRule'>): Promise<ResponseOf<'createAlertRule'>> {
    const { name, condition, channel, quietFor = DEFAULT_QUIET_TIME, enabled = true } = call.body;
    checkDurations(call.body);
    this.channels.check(channel);
    const secret = channel.type === 'webhook' ? newSigningSecret() : null;
    return this.withRules(call, async (sql, rules) => {
      refuseTakenName(rules, name);
      if (rules.length >= this.limits.alertRules) {
        const limit = `${this.limits.alertRules} alert rules (${limitVariable('alertRules')})`;
        throw conflict('TOO_MANY_ALERT_RULES', `This namespace is at its limit of ${limit}. Delete one first.`);
      }
      const settings = { name, condition, channel, quietFor, enabled, secret };
      const rule = await insertRule(sql, call.namespace.id, this.clock.now(), settings);
      await this.audit(sql, call, 'create', rule);
      return { ...ruleView(rule, true), secret };
    });
  }

  change(call: Call<'changeAlertRule'>): Promise<Done> {
    const { reason: _reason, ...changes } = call.body;
    checkDurations(changes);
    if (changes.channel) this.channels.check(changes.channel);
    return this.withRule(call, async (sql, before, others) => {
      const rule = { ...before, ...changes };
      refuseTakenName(others, rule.name);
      if (rule.channel.type !== before.channel.type) {
        throw conflict('CHANNEL_FIXED', 'A rule cannot change between e-mail and a webhook. Add another rule.');
      }
      await updateRule(sql, rule);
      if (!rule.enabled) await cancelDeliveries(sql, rule.id, 'The rule was turned off');
      else if (changes.channel) await redirectDeliveries(sql, rule);
      await this.audit(sql, call, 'change', rule, { changed: Object.keys(changes) });
      return {};
    });
  }

  rotateSecret(call: Call<'rotateAlertSecret'>): Promise<ResponseOf<'rotateAlertSecret'>> {
    return this.withRule(call, async (sql, rule) => {
      if (rule.secret === null) {
        throw conflict('NO_SECRET', `The rule "${rule.name}" sends e-mail, and has no secret. Check the id.`);
      }
      const secret = newSigningSecret();
      await updateRule(sql, { ...rule, secret });
      await this.audit(sql, call, 'change', rule, { changed: ['secret'] });
      return { secret };
    });
  }

  delete(call: Call<'deleteAlertRule'>): Promise<Done> {
    return this.withRule(call, async (sql, rule) => {
      await deleteRule(sql, rule.id);
      await cancelDeliveries(sql, rule.id, 'The rule was deleted');
      await this.audit(sql, call, 'delete', rule);
      return {};
    });
  }

  test(call: Call<'testAlertRule'>): Promise<ResponseOf<'testAlertRule'>> {
    return this.withRule(call, async (sql, rule) => {
      if (await isTestPending(sql, rule.id)) {
        throw conflict('TEST_PENDING', 'The last test of this rule is still on its way. Wait for its result.');
      }
      return { deliveryIds: await addDeliveries(sql, rule, 'alert.test', [], this.clock.now()) };
    });
  }

  /** Changes to a namespace's rules take turns. */
  private async withRules<Result>(
    call: RuleCall | ChangeCall,
    work: (sql: Sql, rules: Rule[]) => Promise<Result>,
  ): Promise<Result> {
    const result = await this.idempotency.once(call, async (_, sql) => {
      await lockAll(sql, [shortHashOf('alert rules', call.namespace.id)]);
      return work(sql, await readRules(sql, call.namespace.id));
    });
    this.checks.wake();
    this.courier.wake();
    return result;
  }

  private withRule<Result>(
    call: RuleCall,
    work: (sql: Sql, rule: Rule, others: Rule[]) => Promise<Result>,
  ): Promise<Result> {
    return this.withRules(call, (sql, rules) => {
      const rule = rules.find(({ id }) => id === call.id);
      if (!rule) throw notFound('ALERT_RULE_NOT_FOUND', 'No alert rule has this id. Look it up in the list of rules.');
      return work(
        sql,
        rule,
        rules.filter((other) => other !== rule),
      );
    });
  }

  /** Of a webhook it keeps only the origin: the path often is the receiver's own secret. */
  private audit(
    sql: Sql,
    call: ChangeCall,
    deed: 'create' | 'change' | 'delete',
    { id, name, condition, channel, enabled }: Rule,
    more?: AuditDetails,
  ): Promise<void> {
    return recordAudit(sql, call, this.clock.now(), {
      action: `alert.${deed}`,
      subject: { kind: 'alert', id },
      reason: call.body.reason,
      details: { name, condition: condition.type, to: recipientsOf(channel), enabled, ...more },
    });
  }
}
