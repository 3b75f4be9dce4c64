import type { Role } from '@millrace/api';
import type { MutationOptions } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { connect } from '../connect.ts';
import { allOf, idempotencyOption, jsonOption, wholeNumber } from '../options.ts';
import { printData, warn, type OutputOptions } from '../output.ts';
import { printList } from '../paging.ts';

const ROLES = allOf<Role>({
  admin: true,
  operator: true,
  analyst: true,
  approver: true,
  requester: true,
  worker: true,
  viewer: true,
});

async function createKey(name: string, options: OutputOptions & { role: Role }): Promise<void> {
  const created = await connect().createApiKey({ name, role: options.role });
  printData(created, options, ({ key }) => key);
  if (!options.json)
    warn(`This key is shown only now. Its id, which \`millrace keys revoke\` takes, is ${created.id}.`);
}

async function listKeys({ json }: OutputOptions): Promise<void> {
  const keys = await connect().listApiKeys();
  await printList(
    () => Promise.resolve(keys),
    { json, limit: keys.items.length },
    {
      none: 'This namespace has no key of its own.',
      columns: {
        ID: ({ id }) => id,
        NAME: ({ name }) => name,
        ROLE: ({ role }) => role,
        CREATED: ({ createdAt }) => createdAt,
      },
    },
  );
}

async function revokeKey(id: string, options: OutputOptions): Promise<void> {
  await connect().revokeApiKey(id);
  printData({ id }, options, () => `Revoked key ${id}.`);
}

async function createNamespace(name: string, options: OutputOptions & { partitions: number }): Promise<void> {
  const created = await connect().createNamespace({ name, partitions: options.partitions });
  const place = options.partitions > 1 ? ` in the partitions ${created.partitions.join(', ')}` : '';
  printData(created, options, () => `Created the namespace ${name}${place}. To use it, set MILLRACE_NAMESPACE.`);
}

async function advanceClock(duration: string, options: OutputOptions & MutationOptions): Promise<void> {
  const clock = await connect().advanceClock({ duration }, { idempotencyKey: options.idempotencyKey });
  printData(clock, options, ({ now }) => `It is now ${now}.`);
}

export function addAdministration(program: Command): void {
  const keys = program.command('keys').description("make, list and revoke a namespace's API keys");
  keys
    .command('create')
    .description('make a key, and print it this once')
    .argument('<name>', 'who or what will use it; the history shows this name')
    .addOption(new Option('--role <role>', 'what it may do').choices(ROLES).makeOptionMandatory())
    .addOption(jsonOption())
    .action(createKey);
  keys.command('list').description('list the keys').addOption(jsonOption()).action(listKeys);
  keys
    .command('revoke')
    .description('revoke a key')
    .argument('<id>', 'its id, as `millrace keys list` shows it')
    .addOption(jsonOption())
    .action(revokeKey);

  program
    .command('namespaces')
    .description('make namespaces')
    .command('create')
    .description('make a namespace; it takes a key for all namespaces')
    .argument('<name>')
    .option('--partitions <count>', 'how many its workflows are spread over, for good', wholeNumber(1, 64), 1)
    .addOption(jsonOption())
    .action(createNamespace);

  program
    .command('advance-clock')
    .description('move the clock of a server that was started with --test-clock')
    .argument('<duration>', 'as in 48h or PT30M')
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .action(advanceClock);
}
