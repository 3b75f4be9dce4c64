import type { Distribution } from '@millrace/server';
import type { Command } from 'commander';
import { jsonOption, wholeNumber } from '../options.ts';
import { columns, counted, printData, warn, type OutputOptions } from '../output.ts';
import { databaseOf, withServerCode } from '../serve/server-code.ts';

const HELP = `
DATABASE_URL must name a Citus coordinator that has its workers. The database may be empty, or hold data: stop the nodes
first, since nothing can be written while its rows are copied. Either all tables are moved, or none.
Running it again changes nothing, and shows where the partitions are.`;

const describe = ({ tables, shards, workers }: Distribution): string[] => [
  tables.length > 0
    ? `Distributed ${counted(tables.length, 'table')} in ${counted(shards, 'shard')}.`
    : `The database is distributed already, in ${counted(shards, 'shard')}.`,
  ...columns([
    ['WORKER', 'PARTITIONS'],
    ...workers.map(({ host, port, partitions }) => [`${host}:${port}`, partitions.join(' ')]),
  ]),
];

async function distribute({ shards, ...options }: OutputOptions & { shards?: number }): Promise<void> {
  const done = await withServerCode(({ distributeDatabase }) =>
    distributeDatabase({ ...databaseOf({ data: '' }), shards }),
  );
  printData(done, options, describe);
  if (shards !== undefined && shards !== done.shards) {
    warn(`--shards was not applied: an earlier run has fixed their number at ${done.shards}.`);
  }
}

export function addDbDistribute(db: Command): void {
  db.command('distribute')
    .description("spread the database over Citus's workers, by partition")
    .option('--shards <count>', 'how many shards hold the 64 partitions (default: 64)', wholeNumber(1, 64))
    .addOption(jsonOption())
    .addHelpText('after', HELP)
    .action(distribute);
}
