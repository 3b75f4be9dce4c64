import { spawnSync } from 'node:child_process';
import { mkdir, mkdtemp, readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { DataFolderLockedError } from './errors.ts';
import { lockFolder } from './lock.ts';

let folder: string;

/** Leaves what a killed holder leaves, under the pid of a process that is alive. */
async function leaveDeadHolder() {
  await mkdir(join(folder, 'lock'), { recursive: true });
  const script = `require('net').createServer().listen('${process.pid}-dead', () => process.kill(process.pid, 'SIGKILL'))`;
  spawnSync(process.execPath, ['-e', script], { cwd: join(folder, 'lock') });
  expect(await readdir(join(folder, 'lock'))).toHaveLength(1);
}

beforeEach(async () => {
  folder = await mkdtemp(join(tmpdir(), 'millrace-lock-'));
});

afterEach(() => rm(folder, { recursive: true }));

it("lets exactly one of many starters win, also over a dead holder whose pid is someone else's now", async () => {
  for (let round = 0; round < 20; round++) {
    if (round % 2) await leaveDeadHolder();

    const outcomes = await Promise.all(Array.from({ length: 8 }, () => lockFolder(folder).catch((error) => error)));

    expect(outcomes.filter((outcome) => outcome instanceof DataFolderLockedError)).toHaveLength(7);
    await outcomes.find((outcome) => typeof outcome === 'function')();
  }
  expect(await readdir(folder, { recursive: true })).toEqual(['lock']);
});

it('locks a folder whose path is too long for a socket', async () => {
  const deep = join(folder, 'd'.repeat(200));
  await mkdir(deep);

  const unlock = await lockFolder(deep);
  await expect(lockFolder(deep)).rejects.toThrow(`${deep} is in use`);
  await unlock();

  const unlockAgain = await lockFolder(deep);
  await unlockAgain();
});
