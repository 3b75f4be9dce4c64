import type { PromoteOptions, Promotion } from '@millrace/server';
import type { Command } from 'commander';
import { jsonOption, notEmpty, wholeNumber } from '../options.ts';
import { printData, warn, type OutputOptions } from '../output.ts';
import { withServerCode } from '../serve/server-code.ts';

const HELP = `
It promotes the standby in DATABASE_URL, raises the epoch and jumps the sequences. This cannot be undone.
What the standby had not received is lost. Stop the old primary first, and keep it stopped.
A failover to a synchronous standby, as Patroni makes one, loses nothing and does not need this.`;

const describe = ({ host, epoch, previousEpoch, lastReplayedAt }: Promotion): string[] => [
  `${host} is the primary, at epoch ${epoch} (it was ${previousEpoch}).`,
  ...(lastReplayedAt
    ? [`The last commit that it received is of ${lastReplayedAt.toISOString()}. Any later one is lost.`]
    : []),
];

async function promote(options: Omit<PromoteOptions, 'databaseUrl'> & OutputOptions): Promise<void> {
  const databaseUrl = process.env.DATABASE_URL;
  const promotion = await withServerCode(({ promoteDatabase }) => promoteDatabase({ ...options, databaseUrl }));
  printData(promotion, options, describe);
  warn(
    'Keep the old primary stopped: a node or client that has not seen the new epoch would still write to it.',
    `Start nodes with MILLRACE_MIN_EPOCH=${promotion.epoch}. Jobs may run again, under the same operation keys.`,
  );
}

export function addDbPromote(db: Command): void {
  db.command('promote')
    .description("make the second region's standby the primary, in a new epoch")
    .option('--host <host:port>', 'which host, if DATABASE_URL lists several', notEmpty)
    .option('--force', 'promote it though its primary still sends to it')
    .option('--already-promoted', 'other means have promoted it: only raise the epoch and jump the sequences')
    .option('--epoch <number>', 'go at least to this epoch (default: the next)', wholeNumber(2, 1000))
    .addOption(jsonOption())
    .addHelpText('after', HELP)
    .action(promote);
}
