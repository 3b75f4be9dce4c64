import type { ExportSummary } from '@millrace/server';
import { connect } from '../connect.ts';
import { Failure, messageOf, WRONG_USAGE } from '../failure.ts';
import { counted, printData, warn, type OutputOptions } from '../output.ts';
import { databaseOf, withServerCode } from '../serve/server-code.ts';
import { toFile, toStandardOutput, type Write } from './destination.ts';
import { inMegabytes, withProgress } from './progress.ts';

export interface ExportOptions extends OutputOptions {
  data: string;
  server?: boolean;
  force?: boolean;
}

type Exported = ExportSummary & { bytes: number };

export const describeContents = ({ instances, rows, exportedAt }: ExportSummary): string =>
  `${counted(instances, 'instance')} (${counted(rows, 'row')}) as of ${exportedAt}`;

async function* fromServer(): AsyncGenerator<Uint8Array> {
  const file = await connect().exportDatabase();
  try {
    yield* file;
  } catch (error) {
    throw new Failure(`The export broke off (${messageOf(error)}). The server's log may say why. Run it again.`);
  }
}

/** What is written is read back as it passes, which gives the progress and proves that all of it has come. */
function copy(options: ExportOptions, write: Write): Promise<Exported> {
  return withServerCode(async ({ checkExport, exportDatabase }) => {
    let bytes = 0;
    async function* written(): AsyncGenerator<Uint8Array> {
      for await (const chunk of options.server ? fromServer() : exportDatabase(databaseOf(options))) {
        await write(chunk);
        bytes += chunk.length;
        yield chunk;
      }
    }
    const summary = await withProgress('Exporting', (show) => checkExport(written(), show));
    return { ...summary, bytes };
  });
}

export async function exportTo(file: string, options: ExportOptions): Promise<void> {
  const describe = (done: Exported): string => `Exported ${describeContents(done)}, in ${inMegabytes(done.bytes)}`;
  const fill = (write: Write): Promise<Exported> => copy(options, write);
  if (file !== '-') {
    const done = await toFile(file, options.force === true, fill);
    return printData({ file, ...done }, options, () => `${describe(done)}, to ${file}.`);
  }
  if (options.json) throw new Failure('With -, the standard output is the export. Leave out --json.', WRONG_USAGE);
  warn(`${describe(await toStandardOutput(fill))}.`);
}
