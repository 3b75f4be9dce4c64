import { setTimeout as pause } from 'node:timers/promises';
import type { AlertDelivery, AlertRule, MutationOptions } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { FAILED, Failure, WRONG_USAGE } from '../failure.ts';
import { idempotencyOption, jsonOption, notEmpty } from '../options.ts';
import { printData, type OutputOptions } from '../output.ts';
import { printList, withPaging, type PagingOptions } from '../paging.ts';
import { channelIn, conditionIn, describeCondition, withRuleOptions, type RuleOptions } from './alert-options.ts';

type Change = OutputOptions & MutationOptions & { reason: string };

const POLL_MS = 250;
const TEST_WAIT_MS = 120_000;

const EXAMPLES = `
Examples:
  millrace alerts add "Parked orders" --when parked --process order --email on-call@example.com --reason "Go-live"
  millrace alerts add "No worker" --when noWorker --for 2m --webhook https://hooks.example.com/millrace --reason "Go-live"`;

const showSecret = (secret: string): string[] => ['Its signing secret is shown only this once:', secret];

function stateOf({ enabled, alerts }: AlertRule): string {
  if (!enabled) return 'off';
  return alerts.length > 0 ? 'firing' : 'clear';
}

function list(options: OutputOptions): Promise<void> {
  return printList(() => connect().listAlertRules(), options, {
    none: 'There is no alert rule. Add one with `millrace alerts add`.',
    columns: {
      ID: ({ id }) => id,
      NAME: ({ name }) => name,
      STATE: stateOf,
      WHEN: ({ condition }) => describeCondition(condition),
      TO: ({ channel }) => (channel.type === 'email' ? channel.to.join(', ') : new URL(channel.url).origin),
    },
    details: ({ alerts, unreached }) => [
      ...alerts.map(({ since, text }) => `since ${since}: ${text}`),
      ...unreached.map(({ recipient, result }) => `${recipient} was not reached: ${result}`),
    ],
  });
}

async function add(name: string, options: RuleOptions & Change): Promise<void> {
  const [condition, channel] = [conditionIn(options), channelIn(options)];
  if (!condition) throw new Failure('Say what to tell of, with --when.', WRONG_USAGE);
  if (!channel) throw new Failure('Say whom to tell, with --email or --webhook.', WRONG_USAGE);
  const { quietFor, reason } = options;
  const rule = await connect().createAlertRule({ name, condition, channel, quietFor, reason });
  printData(rule, options, ({ id, secret }) => [`Added the alert rule ${id}.`, ...(secret ? showSecret(secret) : [])]);
}

async function change(
  id: string,
  options: RuleOptions & Change & { name?: string; on?: true; off?: true },
): Promise<void> {
  const { name, quietFor, reason, idempotencyKey } = options;
  const enabled = options.off ? false : options.on;
  const changes = { name, condition: conditionIn(options), channel: channelIn(options), quietFor, enabled };
  if (Object.values(changes).every((value) => value === undefined))
    throw new Failure('Say what to change.', WRONG_USAGE);
  await connect().changeAlertRule(id, { ...changes, reason }, { idempotencyKey });
  printData({ id }, options, () => `Changed the alert rule ${id}.`);
}

async function remove(id: string, options: Change): Promise<void> {
  await connect().deleteAlertRule(id, { reason: options.reason }, { idempotencyKey: options.idempotencyKey });
  printData({ id }, options, () => `Deleted the alert rule ${id}.`);
}

async function rotate(id: string, options: Change): Promise<void> {
  printData(await connect().rotateAlertSecret(id, { reason: options.reason }), options, ({ secret }) =>
    showSecret(secret),
  );
}

async function test(ruleId: string, options: OutputOptions): Promise<void> {
  const millrace = connect();
  const { deliveryIds } = await millrace.testAlertRule(ruleId);
  const deadline = Date.now() + TEST_WAIT_MS;
  let items: AlertDelivery[];
  do {
    await pause(POLL_MS);
    items = (await millrace.searchAlertDeliveries({ ruleId })).items.filter(({ id }) => deliveryIds.includes(id));
  } while (items.some(({ status }) => status === 'pending') && Date.now() < deadline);
  printData({ items }, options, () =>
    items.map(({ recipient, status, lastResult }) => `${recipient}: ${status}${lastResult ? ` (${lastResult})` : ''}`),
  );
  if (items.some(({ status }) => status !== 'delivered')) process.exitCode = FAILED;
}

function deliveries(options: PagingOptions & { rule?: string }): Promise<void> {
  const millrace = connect();
  return printList((paging) => millrace.searchAlertDeliveries({ ruleId: options.rule, ...paging }), options, {
    none: 'Nothing has been sent in the last 30 days.',
    columns: {
      RAISED: ({ createdAt }) => createdAt,
      RULE: ({ ruleName }) => ruleName,
      TYPE: ({ type }) => type,
      TO: ({ recipient }) => recipient,
      STATUS: ({ status }) => status,
      ATTEMPTS: ({ attempts }) => attempts,
      RESULT: ({ lastResult }) => lastResult ?? '',
    },
  });
}

export function addAlerts(program: Command): void {
  const alerts = program
    .command('alerts')
    .description('tell people or programs when something is stuck')
    .addHelpText('after', EXAMPLES);
  const command = (usage: string, description: string): Command =>
    alerts.command(usage).description(description).addOption(jsonOption());
  const changing = (usage: string, description: string): Command =>
    command(usage, description).requiredOption('--reason <text>', 'why; it is kept in the audit log', notEmpty);

  command('list', 'list the rules, and the alerts that are firing').action(list);
  withRuleOptions(changing('add <name>', 'add a rule')).action(add);
  withRuleOptions(changing('change <id>', 'change a rule; --when replaces its whole condition'))
    .option('--name <name>', 'its new name', notEmpty)
    .option('--on', 'turn it on')
    .addOption(new Option('--off', 'turn it off').conflicts('on'))
    .addOption(idempotencyOption())
    .action(change);
  changing('delete <id>', 'delete a rule').addOption(idempotencyOption()).action(remove);
  changing('rotate-secret <id>', "replace a webhook's secret").action(rotate);
  command('test <id>', 'send a test, and exit 1 unless every recipient took it').action(test);
  withPaging(alerts.command('deliveries').description('list what was sent and what became of it, newest first'))
    .option('--rule <id>', 'only those of this rule', notEmpty)
    .action(deliveries);
}
