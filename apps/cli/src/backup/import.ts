import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { ExportSummary, Imported } from '@millrace/server';
import { Failure, messageOf, WRONG_USAGE } from '../failure.ts';
import { counted, printData, warn, type OutputOptions } from '../output.ts';
import { databaseOf, withServerCode } from '../serve/server-code.ts';
import { describeContents } from './export.ts';
import { withProgress } from './progress.ts';

export interface ImportOptions extends OutputOptions {
  data: string;
  check?: boolean;
  epoch?: number;
}

export const PAUSE_WARNING = [
  'warning: Servers on this database start paused. What was done after the backup is not recorded in it,',
  'so effects may repeat once they go on. Stop every server on the old database, start one on this,',
  'and run `millrace db resume --reason …`.',
];

/** Whether it can be read twice, as a pipe cannot. */
async function isPlainFile(file: string): Promise<boolean> {
  if (file === '-') {
    if (process.stdin.isTTY) throw new Failure('Nothing is piped in. Name a file, or pipe an export in.', WRONG_USAGE);
    return false;
  }
  const found = await stat(file).catch((error: unknown) => {
    throw new Failure(`${file} cannot be read (${messageOf(error)}). Check the path.`, WRONG_USAGE);
  });
  if (found.isDirectory()) throw new Failure(`${file} is a folder. Name a file of \`millrace export\`.`, WRONG_USAGE);
  return found.isFile();
}

async function* bytesOf(file: string): AsyncGenerator<Uint8Array> {
  try {
    yield* file === '-' ? process.stdin : createReadStream(file, { highWaterMark: 1024 * 1024 });
  } catch (error) {
    throw new Failure(`${file} cannot be read (${messageOf(error)})`);
  }
}

const check = (file: string): Promise<ExportSummary> =>
  withServerCode(({ checkExport }) => withProgress('Checking', (show) => checkExport(bytesOf(file), show)));

function describe(done: Imported): string[] {
  const upgrade = done.migrations.length > 0 ? [`Upgraded it by ${counted(done.migrations.length, 'migration')}.`] : [];
  return [`Imported ${describeContents(done)}. The epoch is now ${done.epoch}.`, ...upgrade];
}

export async function importFrom(file: string, options: ImportOptions): Promise<void> {
  const canCheckFirst = await isPlainFile(file);
  if (options.check) {
    return printData(await check(file), options, (found) => `The export is whole. It has ${describeContents(found)}.`);
  }
  // Far quicker than finding damage near the end of an import.
  if (canCheckFirst) await check(file);
  const target = { ...databaseOf(options), epoch: options.epoch };
  const done = await withServerCode(({ importDatabase }) =>
    withProgress('Importing', (show) => importDatabase(target, bytesOf(file), show)),
  );
  printData({ ...done, paused: true }, options, describe);
  if (done.leftOut.length > 0)
    warn(`warning: Tables that are not Millrace's were left out: ${done.leftOut.join(', ')}.`);
  warn(...PAUSE_WARNING);
}
