import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import pg from 'pg';
import { expect, it } from 'vitest';
import { createDatabase } from './postgres.ts';

it('gives a spec a database of its own, on a server that syncs', async () => {
  const database = await createDatabase();
  const client = new pg.Client(database.url);
  await client.connect();
  const { rows } = await client.query("SELECT current_setting('fsync') AS fsync, current_database() AS name");
  await client.end();
  await database.drop();

  expect(rows).toEqual([{ fsync: 'on', name: expect.stringMatching(/^test_/) }]);
  await expect(new pg.Client(database.url).connect()).rejects.toMatchObject({ code: '3D000' });
});

it('removes a cluster whose owner is killed', async () => {
  const module = new URL('../../scripts/postgres/cluster.mjs', import.meta.url).href;
  const script = `const { startCluster } = await import(${JSON.stringify(module)});
    console.log((await startCluster()).dataDir); process.stdin.resume();`;
  const owner = spawn(process.execPath, ['--input-type=module', '-e', script], { stdio: ['pipe', 'pipe', 'inherit'] });
  const dataDir = String(await once(owner.stdout, 'data')).trim();
  expect(existsSync(dataDir)).toBe(true);

  owner.kill('SIGKILL');

  await expect.poll(() => existsSync(dataDir), { timeout: 30_000 }).toBe(false);
});
