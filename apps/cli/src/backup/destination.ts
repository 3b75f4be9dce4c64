import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { open, rename, rm, stat } from 'node:fs/promises';
import { constants } from 'node:os';
import { dirname } from 'node:path';
import { Failure, messageOf, WRONG_USAGE } from '../failure.ts';

export type Write = (bytes: Uint8Array) => Promise<void>;

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

function cannotWrite(where: string): (error: unknown) => never {
  return (error) => {
    throw new Failure(`The export cannot be written to ${where} (${messageOf(error)}). Mend that, and run it again.`);
  };
}

export function toStandardOutput<Result>(fill: (write: Write) => Promise<Result>): Promise<Result> {
  if (process.stdout.isTTY) {
    throw new Failure('An export is not text. Name a file, or send the output to a pipe.', WRONG_USAGE);
  }
  return fill((bytes) =>
    new Promise<void>((resolve, reject) => {
      process.stdout.write(bytes, (error) => (error ? reject(error) : resolve()));
    }).catch(cannotWrite('the standard output')),
  );
}

async function checkFree(path: string, mayReplace: boolean): Promise<void> {
  const found = await stat(path).catch(() => undefined);
  if (!found) return;
  if (!found.isFile()) throw new Failure(`${path} is not a file. Name one, or - for the standard output.`, WRONG_USAGE);
  if (!mayReplace) throw new Failure(`${path} exists already. Name another file, or add --force.`, WRONG_USAGE);
}

/** Not every system can sync a folder. */
async function syncFolder(path: string): Promise<void> {
  const folder = await open(path, 'r').catch(() => undefined);
  await folder?.sync().catch(() => undefined);
  await folder?.close();
}

/** The file gets its name only once it is whole and on the disk, so a failure leaves an earlier export as it was. */
export async function toFile<Result>(
  path: string,
  mayReplace: boolean,
  fill: (write: Write) => Promise<Result>,
): Promise<Result> {
  await checkFree(path, mayReplace);
  const partial = `${path}.${randomBytes(4).toString('hex')}.partial`;
  const fail = cannotWrite(path);
  const file = await open(partial, 'ax', 0o600).catch(fail);
  const abandon = (signal: NodeJS.Signals): never => {
    rmSync(partial, { force: true });
    process.exit(128 + constants.signals[signal]);
  };
  for (const signal of SIGNALS) process.on(signal, abandon);
  try {
    const result = await fill((bytes) => file.appendFile(bytes).catch(fail));
    await file.sync().catch(fail);
    await file.close().catch(fail);
    await rename(partial, path).catch(fail);
    await syncFolder(dirname(path));
    return result;
  } finally {
    for (const signal of SIGNALS) process.off(signal, abandon);
    await file.close().catch(() => undefined);
    await rm(partial, { force: true });
  }
}
