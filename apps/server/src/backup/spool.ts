import { randomUUID } from 'node:crypto';
import { open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const READ_BYTES = 1024 * 1024;

/** The same bytes, by way of a temporary file, so that `source` runs to its end however slowly they are taken. */
export async function* spooled(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const path = join(tmpdir(), `millrace-export-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  const state = { written: 0, isOver: false, isWanted: true, wake: (): void => undefined };
  const fill = async (): Promise<void> => {
    // It lasts while it is open, and so not even a crash leaves it behind.
    await rm(path);
    for await (const bytes of source) {
      if (!state.isWanted) return;
      await file.appendFile(bytes);
      state.written += bytes.length;
      state.wake();
    }
  };
  const filled = fill();
  const settled = Promise.allSettled([filled]).then(() => {
    state.isOver = true;
    state.wake();
  });
  try {
    for (let read = 0; read < state.written || !state.isOver;) {
      if (read === state.written) {
        await new Promise<void>((resolve) => (state.wake = resolve));
        continue;
      }
      const buffer = Buffer.allocUnsafe(Math.min(READ_BYTES, state.written - read));
      const { bytesRead } = await file.read(buffer, 0, buffer.length, read);
      read += bytesRead;
      yield buffer.subarray(0, bytesRead);
    }
    await filled;
  } finally {
    state.isWanted = false;
    await settled;
    await file.close();
  }
}
