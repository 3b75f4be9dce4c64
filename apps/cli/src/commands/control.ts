import type { MutationOptions, Variables } from '@millrace/sdk';
import type { Command } from 'commander';
import { connect } from '../connect.ts';
import { idempotencyOption, jsonOption, notEmpty, variablesOption } from '../options.ts';
import { printData, warn, type OutputOptions } from '../output.ts';
import { previewOrReason, withMendOptions, type MendOptions } from './mend.ts';

type MessageOptions = OutputOptions & MutationOptions & { input?: Variables };

async function signal(workflowId: string, name: string, options: MessageOptions): Promise<void> {
  await connect().signal(workflowId, { name, input: options.input }, { idempotencyKey: options.idempotencyKey });
  printData({ workflowId, name }, options, () => `Sent ${name} to ${workflowId}.`);
}

async function query(workflowId: string, expression: string, options: OutputOptions): Promise<void> {
  const answer = await connect().query(workflowId, { expression });
  printData(answer, options, ({ result }) => JSON.stringify(result));
  if (!options.json) warn(...answer.warnings.map((warning) => `warning: ${warning}`));
}

async function update(workflowId: string, name: string, options: MessageOptions): Promise<void> {
  const { input, idempotencyKey } = options;
  const answer = await connect().update(workflowId, { name, input }, { idempotencyKey });
  printData(answer, options, ({ result }) => JSON.stringify(result));
}

async function cancel(workflowId: string, options: MendOptions): Promise<void> {
  const reason = await previewOrReason(workflowId, { type: 'cancel' }, options);
  if (reason === undefined) return;
  await connect().cancel(workflowId, { reason }, { idempotencyKey: options.idempotencyKey });
  printData({ workflowId }, options, () => `Cancelling ${workflowId}. It ends once its work is undone.`);
}

async function terminate(workflowId: string, options: MendOptions): Promise<void> {
  const reason = await previewOrReason(workflowId, { type: 'terminate' }, options);
  if (reason === undefined) return;
  await connect().terminate(workflowId, { reason }, { idempotencyKey: options.idempotencyKey });
  printData({ workflowId }, options, () => `Terminated ${workflowId}.`);
}

export function addControl(program: Command): void {
  const add = (name: string, description: string): Command =>
    program.command(name).description(description).argument('<workflowId>');
  const addMessage = (name: string, description: string): Command =>
    add(name, description)
      .argument('<message>', "the message's name", notEmpty)
      .addOption(variablesOption('what it carries', '--input'))
      .addOption(idempotencyOption())
      .addOption(jsonOption());
  const addEnd = (name: string, description: string): Command => withMendOptions(add(name, description));

  addMessage('signal', 'send one workflow a message, which is kept until it is taken').action(signal);
  add('query', "evaluate FEEL over a workflow's variables, changing nothing")
    .argument('<expression>', "such as 'sum(items.price)' or 'workflow.active'", notEmpty)
    .addOption(jsonOption())
    .action(query);
  addMessage('update', 'send one workflow a message that it validates, and print the result').action(update);
  addEnd('cancel', "stop a workflow's open work, and compensate what was done").action(cancel);
  addEnd('terminate', 'end a workflow at once, without compensation').action(terminate);
}
