import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { isolated } from '../support/child.ts';
import { builtCommand } from '../support/command.ts';
import { summarise } from './endless-loop.mjs';

const fileOf = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const lockOf = (path: string) => JSON.parse(readFileSync(fileOf(path), 'utf8')).packages;

describe('wrong usage', () => {
  beforeAll(builtCommand);

  it.each([
    [['constructor'], {}, 'There is no benchmark "constructor".'],
    [[], { BENCH_SECONDS: 'soon' }, 'BENCH_SECONDS takes numbers above 0, not "soon".'],
    [[], { BENCH_LEVELS: '16,0' }, 'BENCH_LEVELS takes whole numbers above 0, not "0".'],
  ])('is refused: %j %j', (args, env, message) => {
    const ran = spawnSync(process.execPath, [fileOf('run.mjs'), ...args], { env: isolated(env), encoding: 'utf8' });
    expect(ran).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining(message) });
  });
});

describe('the peers', () => {
  const peers = lockOf('peers/package-lock.json');

  it('are not installed with Millrace', () => {
    const paths = Object.keys(peers[''].dependencies).map((name) => `node_modules/${name}`);
    expect(paths).toContain('node_modules/@dbos-inc/dbos-sdk');
    expect(Object.keys(lockOf('../../package-lock.json')).filter((path) => paths.includes(path))).toEqual([]);
  });

  it('are locked to no registry', () => {
    expect(Object.keys(peers).filter((path) => peers[path].resolved)).toEqual([]);
  });
});

describe("a loop's neighbours", () => {
  const endingAt = (...times: number[]) => times.map((endedAt) => ({ endedAt, ms: 10 }));
  const loop = [{ from: 1000, to: 2000 }];

  it('count only while it runs', () => {
    const found = summarise(endingAt(900, 1100, 1300, 1600, 1800, 2100), loop);
    expect(found).toMatchObject({ perSecond: 4, medianMs: 10, pauseMs: 300, pauseShare: 0.3 });
  });

  it('are seen to starve, even if a few end as it starts', () => {
    expect(summarise(endingAt(1010, 1020, 2100), loop).pauseShare).toBe(0.98);
    expect(summarise(endingAt(900, 2100), loop)).toMatchObject({ perSecond: 0, pauseShare: 1 });
  });
});
