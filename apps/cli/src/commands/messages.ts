import type { MutationOptions, Variables } from '@millrace/sdk';
import type { Command } from 'commander';
import { connect } from '../connect.ts';
import { idempotencyOption, jsonOption, variablesOption } from '../options.ts';
import { counted, printData, type OutputOptions } from '../output.ts';

interface BroadcastOptions extends OutputOptions, MutationOptions {
  variables?: Variables;
}

interface PublishOptions extends BroadcastOptions {
  key?: string;
  ttl?: string;
  id?: string;
}

async function publish(name: string, options: PublishOptions): Promise<void> {
  const { key: correlationKey, id: messageId, ttl, variables, idempotencyKey } = options;
  const sent = await connect().publish({ name, correlationKey, messageId, ttl, variables }, { idempotencyKey });
  printData(sent, options, ({ recipients }) => {
    if (recipients > 0) return `Published to ${counted(recipients, 'recipient')}.`;
    if (ttl !== undefined) return `Published. Nothing waits for it yet; it is kept for ${ttl}.`;
    return 'Published, but nothing was waiting for it. Check the name and --key, or add --ttl to keep it.';
  });
}

async function broadcast(name: string, options: BroadcastOptions): Promise<void> {
  const { variables, idempotencyKey } = options;
  const sent = await connect().broadcast({ name, variables }, { idempotencyKey });
  printData(sent, options, ({ recipients }) => `Broadcast to ${counted(recipients, 'recipient')}.`);
}

export function addMessages(program: Command): void {
  program
    .command('publish')
    .description('publish a message')
    .argument('<message>', "the message's name")
    .option('--key <correlationKey>', 'which instance it is for')
    .option('--ttl <duration>', 'how long to keep it for an instance that does not wait yet (default: not at all)')
    .option('--id <messageId>', 'while it is kept, another message with this id is a duplicate')
    .addOption(variablesOption('what it carries'))
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(publish);

  program
    .command('broadcast')
    .description('broadcast a signal to everything that waits for it now')
    .argument('<signal>', "the signal's name")
    .addOption(variablesOption('what it carries'))
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(broadcast);
}
