import type { MutationOptions } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { exportTo } from '../backup/export.ts';
import { importFrom, PAUSE_WARNING } from '../backup/import.ts';
import { connect } from '../connect.ts';
import { Failure, WRONG_USAGE } from '../failure.ts';
import { auditReasonOption, idempotencyOption, jsonOption, notEmpty, wholeNumber } from '../options.ts';
import { printData, warn, type OutputOptions } from '../output.ts';
import { databaseOf, withServerCode } from '../serve/server-code.ts';
import { dataOption } from './server.ts';

const EXPORT_HELP = `
With DATABASE_URL set, it reads that PostgreSQL, and servers may keep running. Otherwise it opens --data.
If a server has that folder open, use --server, with MILLRACE_URL and a MILLRACE_API_KEY for all namespaces.
The file holds all data, with password hashes and the secrets of webhooks. Keep it as safe as the database.`;

const IMPORT_HELP = `
It fills the empty PostgreSQL database in DATABASE_URL, or else the new folder --data: with everything, or nothing.
Servers on it start paused, until \`millrace db resume\`.`;

const RESUME_HELP = `
It calls the server, with a MILLRACE_API_KEY for all namespaces. Every node goes on within a second.
What was done after the backup may then happen again.`;

const MARK_HELP = `
Run it before any server starts on a database that was restored with PostgreSQL's tools, or on a copied data folder.
It uses the PostgreSQL in DATABASE_URL, or else the embedded database in --data.`;

const epochOption = (): Option =>
  new Option('--epoch <number>', 'the least new epoch, if the old database was promoted or restored since').argParser(
    wholeNumber(1, 2 ** 30),
  );

/** A DATABASE_URL left in the shell must not turn a command that is meant for a folder on another database. */
function refuseTwoDatabases(command: Command): void {
  if (!process.env.DATABASE_URL || command.getOptionValueSource('data') !== 'cli') return;
  throw new Failure(
    '--data names an embedded database, but DATABASE_URL is set. Unset it, or leave out --data.',
    WRONG_USAGE,
  );
}

async function resume(options: OutputOptions & MutationOptions & { reason: string }): Promise<void> {
  const { reason, idempotencyKey } = options;
  const restoration = await connect().resumeServer({ reason }, { idempotencyKey });
  printData(restoration, options, () => 'Resumed. Jobs, timers, mail, alerts and bulk operations go on.');
}

async function markRestored(options: OutputOptions & { data: string; epoch?: number }): Promise<void> {
  const done = await withServerCode((code) => code.markRestored({ ...databaseOf(options), epoch: options.epoch }));
  printData({ ...done, paused: true }, options, ({ epoch }) => `Marked as restored. The epoch is now ${epoch}.`);
  warn(...PAUSE_WARNING);
}

export function addBackup(program: Command): void {
  program
    .command('export')
    .description('write the whole database, as it is at one moment, to a file')
    .argument('<file>', 'or - for the standard output', notEmpty)
    .addOption(dataOption())
    .addOption(new Option('--server', 'have the running server make it').conflicts('data'))
    .option('--force', 'replace the file if it exists')
    .addOption(jsonOption())
    .addHelpText('after', EXPORT_HELP)
    .hook('preAction', refuseTwoDatabases)
    .action(exportTo);

  program
    .command('import')
    .description('fill an empty database from an export')
    .argument('<file>', 'or - for the standard input', notEmpty)
    .addOption(dataOption())
    .addOption(new Option('--check', 'only read the file, and say whether it is whole').conflicts('epoch'))
    .addOption(epochOption())
    .addOption(jsonOption())
    .addHelpText('after', IMPORT_HELP)
    .hook('preAction', refuseTwoDatabases)
    .action(importFrom);
}

export function addDbRestore(db: Command): void {
  db.command('mark-restored')
    .description('pause a database that was restored without `millrace import`, and raise its epoch')
    .addOption(dataOption())
    .addOption(epochOption())
    .addOption(jsonOption())
    .addHelpText('after', MARK_HELP)
    .hook('preAction', refuseTwoDatabases)
    .action(markRestored);

  db.command('resume')
    .description('end the pause that follows a restore')
    .addOption(auditReasonOption())
    .addOption(idempotencyOption())
    .addOption(jsonOption())
    .addHelpText('after', RESUME_HELP)
    .action(resume);
}
