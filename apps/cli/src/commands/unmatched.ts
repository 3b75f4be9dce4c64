import type { MutationOptions, NearSubscription, Variables } from '@millrace/sdk';
import type { Command } from 'commander';
import { connect } from '../connect.ts';
import { auditReasonOption, idempotencyOption, jsonOption, notEmpty, variablesOption } from '../options.ts';
import { columns, printData, type OutputOptions } from '../output.ts';
import { printList, withPaging, type PagingOptions } from '../paging.ts';
import { factLines, variablesSection } from './describe-workflow.ts';

interface Change extends OutputOptions, MutationOptions {
  reason: string;
}

/** Quotes show the spaces that are often the whole difference. */
const quoted = (text: string): string => JSON.stringify(text);

function describeNear({ workflowId, name, correlationKey, differsIn, since }: NearSubscription): string {
  const what = {
    key: `the key ${quoted(correlationKey)}`,
    name: `the name ${quoted(name)}`,
    both: `${quoted(name)} with the key ${quoted(correlationKey)}`,
    nothing: `just this, since ${since}`,
  };
  return `${workflowId} waits for ${what[differsIn]}`;
}

async function unmatched(options: PagingOptions & { name?: string; key?: string }): Promise<void> {
  const millrace = connect();
  const selection = { name: options.name, correlationKey: options.key };
  await printList((paging) => millrace.searchUnmatchedMessages({ ...selection, ...paging }), options, {
    none: 'No unmatched message was found.',
    columns: {
      ID: ({ key }) => key,
      PUBLISHED: ({ publishedAt }) => publishedAt,
      NAME: ({ name }) => quoted(name),
      KEY: ({ correlationKey }) => quoted(correlationKey),
      'BUFFERED UNTIL': ({ buffered, expiresAt }) => (buffered ? expiresAt : ''),
      NEAREST: ({ nearest }) => nearest.slice(0, 2).map(describeNear).join('; '),
    },
  });
}

async function show(id: string, options: OutputOptions): Promise<void> {
  printData(await connect().getUnmatchedMessage(id), options, ({ nearest, variables, ...message }) => [
    ...factLines({
      Name: quoted(message.name),
      Key: quoted(message.correlationKey),
      "Sender's id": message.messageId,
      Published: message.publishedAt,
      'Buffered until': message.buffered && message.expiresAt,
      Variables: !variables && 'too large to keep',
    }),
    '',
    ...(nearest.length === 0
      ? ['Nothing waits for a message like it.']
      : columns([['SUBSCRIPTION', 'NEAREST'], ...nearest.map((near) => [near.key, describeNear(near)])])),
    ...variablesSection(variables ?? {}),
  ]);
}

async function deliver(id: string, options: Change & { to: string; variables?: Variables }): Promise<void> {
  const { to: subscription, variables, reason, idempotencyKey } = options;
  await connect().deliverUnmatchedMessage(id, { subscription, variables, reason }, { idempotencyKey });
  printData({ key: id, subscription }, options, () => `Delivered the message ${id}.`);
}

async function dismiss(id: string, { reason, idempotencyKey, ...options }: Change): Promise<void> {
  await connect().dismissUnmatchedMessage(id, { reason }, { idempotencyKey });
  printData({ key: id }, options, () => `Dismissed the message ${id}.`);
}

export function addUnmatched(program: Command): void {
  const command = program
    .command('unmatched')
    .description('list messages that matched nothing, and what they nearly matched')
    .option('--name <message>', 'only those with this name', notEmpty)
    .option('--key <correlationKey>', 'only those with this key');
  withPaging(command).action(unmatched);
  const about = (name: string, description: string): Command =>
    command.command(name).description(description).argument('<id>', 'from the list', notEmpty).addOption(jsonOption());
  const change = (name: string, description: string): Command =>
    about(name, description).addOption(auditReasonOption()).addOption(idempotencyOption());

  about('show', 'show one, with its variables and the subscriptions that it nearly matches').action(show);
  change('deliver', 'give one to a subscription that waits for another name or key')
    .requiredOption('--to <subscription>', 'as `millrace unmatched show` lists it', notEmpty)
    .addOption(variablesOption("in the place of the message's own"))
    .action(deliver);
  change('dismiss', 'take one off the list').action(dismiss);
}
