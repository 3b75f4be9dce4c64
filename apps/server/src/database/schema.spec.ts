import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { at, emptyDatabase, nodeForTest, query, restored } from '../backup/backup.fixture.ts';
import { exportDatabase } from '../index.ts';
import { inLine, nodeOn, Tenant } from '../spec-support/nodes.ts';

it('commits nothing once a newer version has migrated the database, and says why it must stop', async () => {
  const url = await emptyDatabase();
  const node = await nodeForTest(url);
  const tenant = new Tenant(node, 'default');
  await tenant.deploy(inLine());

  await query(url, `INSERT INTO millrace_migration (timestamp, name) VALUES (1, 'Later1')`);

  expect(await tenant.post('/workflows', { workflowType: 'main' })).toMatchObject({ status: 503 });
  expect(await query(url, 'SELECT FROM instance')).toEqual([]);
  expect((await node.outdated).message).toMatch(/newer version.*Upgrade/);
});

it('exports an older database as it is, and does not migrate it meanwhile', async () => {
  const url = await emptyDatabase();
  await (await nodeOn(url)).close();
  await query(
    url,
    `DROP TABLE restoration, restored_job; DROP FUNCTION require_schema;
     DELETE FROM millrace_migration WHERE name LIKE 'Restorations%'`,
  );
  const chunks = exportDatabase(at(url));
  const { value: first } = await chunks.next();

  await expect(nodeOn(url)).rejects.toThrow('being exported');

  const file = Buffer.concat([first, await buffer(chunks)]);
  expect(await restored(file)).toMatchObject({ migrations: ['Restorations1798156800013'] });
  expect(await new Tenant(await nodeForTest(url), 'default').sdk.getRestoration()).toMatchObject({ paused: false });
});
