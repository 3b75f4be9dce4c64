import { existsSync } from 'node:fs';
import { chmod, mkdir, open, readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { DataFolderError } from './errors.ts';

/** The major version of the PostgreSQL inside PGlite. */
export const POSTGRES_VERSION = '19';

const MARKER = 'MILLRACE';
const CLUSTER = 'postgres';
/** There for as long as the cluster is incomplete, and so holds nothing that anyone was promised. */
const UNFINISHED = 'postgres.unfinished';
/** What systems and tools leave in a folder that people would call empty. */
const LITTER: ReadonlySet<string> = new Set(['lost+found', '.DS_Store', '.gitkeep', '.gitignore']);

async function sync(path: string, isFolder: boolean): Promise<void> {
  if (isFolder && process.platform === 'win32') return;
  const file = await open(path, isFolder ? 'r' : 'r+');
  await file.sync().finally(() => file.close());
}

async function syncTree(folder: string): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  const pending = entries.values();
  // A few at a time: the file system commits them together, and the limit on open files is never near.
  const syncRest = async (): Promise<void> => {
    for (const entry of pending) if (entry.isFile()) await sync(join(folder, entry.name), false);
  };
  await Promise.all(Array.from({ length: 8 }, syncRest));
  for (const entry of entries) if (entry.isDirectory()) await syncTree(join(folder, entry.name));
  await sync(folder, true);
}

/** For those who only read, and must not make a database where a path was mistyped. */
export function requireDataFolder(dataDir: string): void {
  if (existsSync(join(dataDir, MARKER))) return;
  const message = `${resolve(dataDir)} is not a Millrace data folder. Name the server's with --data, or set DATABASE_URL.`;
  throw new DataFolderError(dataDir, message);
}

/** Makes the folder private and marks it as Millrace's. One that holds something else is left untouched. */
export async function claimFolder(dataDir: string): Promise<void> {
  await mkdir(dataDir, { recursive: true, mode: 0o700 });
  const names = await readdir(dataDir);
  // Looked for after the listing: another starter writes the marker before anything else.
  if (!existsSync(join(dataDir, MARKER))) {
    const stranger = names.find((name) => !LITTER.has(name));
    if (stranger !== undefined) {
      throw new DataFolderError(
        dataDir,
        `${dataDir} is not a Millrace data folder, and it is not empty (it holds "${stranger}"). ` +
          'Choose a new or empty folder with --data.',
      );
    }
    await writeFile(join(dataDir, MARKER), 'This is a Millrace data folder. Copy it only while Millrace is stopped.\n');
  }
  await chmod(dataDir, 0o700);
}

async function checkVersion(dataDir: string): Promise<void> {
  const versionFile = join(dataDir, CLUSTER, 'PG_VERSION');
  if (!existsSync(versionFile)) {
    throw new DataFolderError(
      dataDir,
      `The database in ${dataDir} is damaged: ${versionFile} is missing. ` +
        'Restore the folder from a backup, or choose a new one with --data.',
    );
  }
  const version = (await readFile(versionFile, 'utf8')).trim();
  if (version === POSTGRES_VERSION) return;
  throw new DataFolderError(
    dataDir,
    `The database in ${dataDir} was made by PostgreSQL ${version}, but this Millrace embeds PostgreSQL ` +
      `${POSTGRES_VERSION}. Open it with the Millrace release that made it, or choose a new folder with --data.`,
  );
}

export interface Cluster {
  dir: string;
  /** To be called once PostgreSQL has started in `dir`, and before anyone may write. */
  finish(): Promise<void>;
}

/** Checks the cluster in a locked folder, or makes room for a new one. */
export async function prepareCluster(dataDir: string): Promise<Cluster> {
  const dir = join(dataDir, CLUSTER);
  const unfinished = join(dataDir, UNFINISHED);
  if (existsSync(dir) && !existsSync(unfinished)) {
    await checkVersion(dataDir);
    return { dir, finish: () => Promise.resolve() };
  }
  await writeFile(unfinished, '');
  await sync(dataDir, true);
  await rm(dir, { recursive: true, force: true });
  await mkdir(dir, { mode: 0o700 });
  const finish = async (): Promise<void> => {
    await syncTree(dir);
    await rm(unfinished);
    await sync(dataDir, true);
    await sync(dirname(dataDir), true).catch(() => {}); // The parent may be one that we cannot read.
  };
  return { dir, finish };
}
