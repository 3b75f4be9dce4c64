import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { freePort } from '../../../../e2e/support/command.ts';
import { startDatabaseProxy } from '../../../../e2e/support/database-proxy.ts';
import { createDatabase, listingHosts } from '../../../../e2e/support/postgres.ts';
import { SetupError, verifyDatabase } from '../index.ts';
import { inLine, nodeOn, Tenant } from '../spec-support/nodes.ts';

async function databaseAfter(prepare: (url: string) => Promise<unknown>, sql: string): Promise<string> {
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  await prepare(url);
  const client = new pg.Client(url);
  await client.connect();
  await client.query(sql).finally(() => client.end());
  return url;
}

const nothing = async () => undefined;
const refusedWith = (words: string) =>
  expect.objectContaining({ name: SetupError.name, message: expect.stringContaining(words) });

it('refuses a database that a newer version has migrated', async () => {
  const served = async (url: string) => (await nodeOn(url)).close();
  const url = await databaseAfter(served, `INSERT INTO millrace_migration (timestamp, name) VALUES (1, 'Later1')`);
  await expect(nodeOn(url)).rejects.toEqual(refusedWith('newer version'));
});

it('leaves alone a database that has a table of the same name', async () => {
  const url = await databaseAfter(nothing, 'CREATE TABLE job (id integer)');
  await expect(nodeOn(url)).rejects.toEqual(refusedWith('of its own'));
  await expect(verifyDatabase({ dataDir: '', databaseUrl: url })).rejects.toEqual(refusedWith('no Millrace data'));
});

it.each([
  [{ MILLRACE_LIMIT_BODY_BYTES: '2MB' }, 'whole number'],
  [{ MILLRACE_LIMIT_BODY: '1' }, 'MILLRACE_LIMIT_BODY_BYTES'],
  [{ MILLRACE_TEST_CLOCK_START: 'soon' }, 'MILLRACE_TEST_CLOCK_START'],
])('refuses to start with %j', async (env, words) => {
  const url = await databaseAfter(nothing, 'SELECT');
  await expect(nodeOn(url, { env, testClock: true })).rejects.toEqual(refusedWith(words));
});

it('passes over a host that is down, and says what ails each if none will do', async () => {
  const [url, port] = [await databaseAfter(nothing, 'SELECT'), await freePort()];
  const { host, password } = new URL(url);
  const both = listingHosts([url.replace(host, `127.0.0.1:${port}`), url]);
  await (await nodeOn(both)).close();

  await expect(nodeOn(both.replace(password, 'wrong'))).rejects.toEqual(
    refusedWith(`127.0.0.1:${port}: connect ECONNREFUSED 127.0.0.1:${port}; ${host}: password authentication failed`),
  );
});

it('gives up on connections that have gone silent, and goes on with new ones', async () => {
  const proxy = await startDatabaseProxy(await databaseAfter(nothing, 'SELECT'));
  const node = await nodeOn(proxy.url);
  onTestFinished(async () => {
    await node.close();
    proxy.close();
  });
  const tenant = new Tenant(node, 'default');
  await tenant.deploy(inLine());

  proxy.silence();

  expect(await tenant.start('w')).toMatchObject({ status: 'completed' });
});
