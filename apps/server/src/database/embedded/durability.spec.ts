import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync } from 'node:fs';
import { mkdir, mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { build } from 'rolldown';
import { afterAll, afterEach, beforeAll, expect, it } from 'vitest';

import { DataFolderLockedError, openEmbedded } from './index.ts';

const PATIENCE = { timeout: 55_000, interval: 5 };
const here = (name: string) => join(import.meta.dirname, name);
const CACHE = here('../../../../../.cache');

let built: string;
let scratch: string;
let runs = 0;
const children: ChildProcess[] = [];

function startWriter(dataDir: string, env: NodeJS.ProcessEnv = {}) {
  // A file, unlike a pipe, never makes a synchronous write fail for being full.
  const outputFile = join(scratch, `output-${++runs}`);
  const output = openSync(outputFile, 'a');
  const child = spawn(process.execPath, [join(built, 'writer.mjs'), dataDir], {
    stdio: ['ignore', output, 'inherit'],
    env: { ...process.env, ...env },
  });
  closeSync(output);
  children.push(child);
  const exited = once(child, 'exit');
  const printed = () => readFile(outputFile, 'utf8');
  const acknowledged = async () => [...(await printed()).matchAll(/acknowledged (\d+)\n/g)].map(([, id]) => Number(id));
  return {
    pid: child.pid,
    printed,
    acknowledged,
    writes: (count: number) => expect.poll(async () => (await acknowledged()).length, PATIENCE).toBeGreaterThan(count),
    signal: (signal: NodeJS.Signals) => child.kill(signal),
    kill: () => (child.kill('SIGKILL'), exited),
  };
}

async function storedIds(dataDir: string) {
  const embedded = await openEmbedded(dataDir);
  const pool = new pg.Pool(embedded.poolConfig);
  const { rows } = await pool.query<{ id: number }>('SELECT id FROM written');
  await pool.end();
  await embedded.close();
  return rows.map(({ id }) => id);
}

beforeAll(async () => {
  scratch = await mkdtemp(join(tmpdir(), 'millrace-durability-'));
  // Inside the checkout, from where it finds its libraries.
  await mkdir(CACHE, { recursive: true });
  built = await mkdtemp(join(CACHE, 'writer-'));
  await build({
    input: { writer: here('writer.fixture.ts'), 'postgres-thread': here('postgres-thread.mjs') },
    platform: 'node',
    external: ['pg', /^@electric-sql\//],
    output: { dir: built, entryFileNames: '[name].mjs' },
  });
});

afterEach(() => children.splice(0).forEach((child) => child.kill('SIGKILL')));

afterAll(() => Promise.all([scratch, built].map((folder) => rm(folder, { recursive: true }))));

it('syncs the log before it acknowledges each commit, and the tables at a checkpoint', async () => {
  const spy = JSON.stringify(here('sync-spy.fixture.cjs'));
  const writer = startWriter(join(scratch, 'data'), { NODE_OPTIONS: `--require ${spy}` });
  await writer.writes(45);
  await writer.kill();

  const printed = await writer.printed();
  const beforeEachCommit = printed.split(/acknowledged \d+\n/).slice(0, -1);
  expect(beforeEachCommit.filter((lines) => !/^synced .*pg_wal.[0-9A-F]{24}$/m.test(lines))).toEqual([]);
  expect(printed).toMatch(/^synced .*base.\d+.\d+$/m);
});

it('keeps every acknowledged row through one SIGKILL after another', { timeout: 180_000 }, async () => {
  const dataDir = join(scratch, 'data');
  const acknowledged: number[] = [];
  for (const count of [0, 38, 7, 100]) {
    const writer = startWriter(dataDir);
    await writer.writes(count);
    await writer.kill();
    acknowledged.push(...(await writer.acknowledged()));
  }

  expect(await storedIds(dataDir)).toEqual(expect.arrayContaining(acknowledged));
  expect(new Set(acknowledged).size).toBe(acknowledged.length);
});

it('starts afresh after being killed while it was first initialised', { timeout: 180_000 }, async () => {
  const dataDir = join(scratch, 'interrupted');
  // Before any of the cluster's files is written, and then in the midst of them.
  for (const path of ['postgres', 'postgres/base/1']) {
    const writer = startWriter(dataDir);
    await expect.poll(() => existsSync(join(dataDir, path)), PATIENCE).toBe(true);
    await writer.kill();
  }

  const writer = startWriter(dataDir);
  await writer.writes(3);
  await writer.kill();

  expect(await storedIds(dataDir)).toEqual(expect.arrayContaining(await writer.acknowledged()));
});

it('refuses the folder of a process that runs or is suspended, and takes it as soon as that is killed', async () => {
  const dataDir = join(scratch, 'data');
  const writer = startWriter(dataDir);
  await writer.writes(0);

  await expect(openEmbedded(dataDir)).rejects.toThrow(
    `${dataDir} is in use by another Millrace process (pid ${writer.pid})`,
  );
  writer.signal('SIGSTOP');
  await expect(openEmbedded(dataDir)).rejects.toBeInstanceOf(DataFolderLockedError);
  await writer.kill();

  expect(await storedIds(dataDir)).not.toEqual([]);
});
