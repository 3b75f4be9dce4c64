import { pipeline } from 'node:stream/promises';
import { Failure, messageOf } from './failure.ts';
import { printable } from './output.ts';

/** A terminal must not obey users' text. A file or a pipe gets the bytes as they are. */
async function* forTerminal(file: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  const decoder = new TextDecoder();
  for await (const bytes of file) {
    yield decoder.decode(bytes, { stream: true }).replaceAll('\r', '').split('\n').map(printable).join('\n');
  }
}

/** Writes an export to the standard output. */
export async function printFile(file: AsyncIterable<Uint8Array>): Promise<void> {
  try {
    await pipeline(process.stdout.isTTY ? forTerminal(file) : file, process.stdout, { end: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EPIPE') return;
    throw new Failure(`The export broke off (${messageOf(error)}), so its output is incomplete. Run it again.`);
  }
}
