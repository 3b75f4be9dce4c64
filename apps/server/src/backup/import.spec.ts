import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { job } from '@millrace/engine/diagrams';
import { beforeAll, expect, it, vi } from 'vitest';
import { migrations } from '../../../../migrations/index.ts';
import { openDatabase } from '../database/open.ts';
import { exportDatabase, importDatabase, verifyDatabase } from '../index.ts';
import { inLine, PATIENTLY, refusal, send, Tenant, times, useNodes } from '../spec-support/nodes.ts';
import { at, emptyDatabase, exportOf, nodeForTest, query, restored } from './backup.fixture.ts';
import { readExport } from './export-file.ts';
import { importInto } from './import.ts';

const cluster = useNodes(1);
let tenant: Tenant;
let file: Buffer;

const AWKWARD = `"quoted" \\ {a,b} NULL \n\t💶`;
const TABLES = `SELECT tablename AS name FROM pg_tables WHERE schemaname = 'public' ORDER BY 1`;
const SCHEMA = `
  SELECT indexdef AS part FROM pg_indexes WHERE schemaname = 'public'
  UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace
  UNION ALL SELECT name FROM millrace_migration ORDER BY 1`;

beforeAll(async () => {
  tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('first'), job('second')));
  await tenant.people.add('stand-in', { name: 'NULL' });
  await tenant.people.add('away', { name: '"A" \\ {b}', groups: ['managers'] });
  await tenant.start(AWKWARD, { text: AWKWARD });
  // One row of each size that is read apart.
  await tenant.start('middling', { text: randomBytes(8000).toString('hex') });
  await tenant.start('large', { text: randomBytes(300_000).toString('hex') });
  file = await exportOf(cluster.databaseUrl);
});

async function contentsOf(url: string): Promise<Record<string, unknown>> {
  const names = (await query(url, TABLES)).map(({ name }) => String(name));
  const changed = ['installation', 'restoration', 'millrace_migration'];
  const selects = names
    .filter((name) => !changed.includes(name))
    .map((name) => `(SELECT array_agg(md5(t::text) ORDER BY t::text) FROM "${name}" t) AS "${name}"`);
  return (await query(url, `SELECT ${selects.join(', ')}`))[0];
}

it('carries every row of every table exactly, whatever the settings of the two databases', async () => {
  const source = await restored(file);
  await query(
    source.url,
    `UPDATE account SET substitute = 'stand-in', absent_from = '2030-02-01 03:04:05.678912+01', absent_until = 'infinity',
       groups = ARRAY['a,b', '"', 'NULL', ''] WHERE username = 'away';
     INSERT INTO job_rule (namespace_id, name, scope, rate_count, rate_per, rate_per_ms)
       SELECT 1, 'type-' || n, 'type', 1, '', 0.1::float8 + 0.2::float8 FROM generate_series(1, 4096) n`,
  );
  const target = await emptyDatabase();
  const under = (url: string, ...settings: string[]) =>
    `${url}?options=${encodeURIComponent(settings.map((setting) => `-c ${setting}`).join(' '))}`;

  const again = await exportOf(under(source.url, 'DateStyle=SQL,DMY', 'extra_float_digits=-3', 'bytea_output=escape'));
  await importDatabase(at(under(target, 'DateStyle=SQL,MDY', 'TimeZone=Asia/Kathmandu')), Readable.from([again]));

  expect(await contentsOf(target)).toEqual(await contentsOf(source.url));
  const fresh = await emptyDatabase();
  await (await openDatabase(at(fresh), { migrate: true, connections: 1 })).close();
  expect(await query(target, SCHEMA)).toEqual(await query(fresh, SCHEMA));
  expect(await verifyDatabase(at(target))).toEqual({ instances: 3, differences: [] });
});

it('shows one moment, though work goes on, and gives out no key that was used after it', async () => {
  const chunks = exportDatabase(at(cluster.databaseUrl));
  const { value: first } = await chunks.next();
  const { key, leaseToken, operationKey } = await tenant.job('first');
  await tenant.sdk.completeJob(key, { leaseToken });
  const later = await times(20, (index) => tenant.start(`later-${index}`));

  const { url } = await restored(Buffer.concat([first, await buffer(chunks)]));

  expect(await verifyDatabase(at(url))).toEqual({ instances: 3, differences: [] });
  const copy = tenant.via(await nodeForTest(url));
  await copy.sdk.resumeServer({ reason: 'A test' });
  const repeated = await times(3, () => copy.job('first'));
  expect(repeated.map((one) => one.operationKey)).toContain(operationKey);
  const { executionId } = await copy.start('new');
  expect(later.filter((one) => BigInt(one.executionId) >= BigInt(executionId))).toEqual([]);
});

it('raises the epoch, as far as is asked', async () => {
  expect(await restored(file)).toMatchObject({ epoch: 2, instances: 3, migrations: [], leftOut: [] });
  expect(await restored(file, 7)).toMatchObject({ epoch: 7 });
});

it('takes an export through the migrations of a later version', async () => {
  const later = {
    name: 'Later1900000000000',
    up: (runner: { query(text: string): Promise<unknown> }) =>
      runner.query(`
        ALTER TABLE instance RENAME workflow_id TO business_id;
        ALTER TABLE instance ADD id_length integer;
        UPDATE instance SET id_length = length(business_id);
        ALTER TABLE instance ALTER id_length SET NOT NULL, DROP words;
        CREATE TABLE attempt AS SELECT key FROM job;
        DROP TABLE saved_view`),
    down: async () => undefined,
  };
  const url = await emptyDatabase();
  const database = await openDatabase(at(url), { migrate: true, bare: true, connections: 1 });

  const imported = await readExport(Readable.from([file]), undefined, (opened) =>
    importInto(database, opened, [...migrations.map((Migration) => new Migration()), later]),
  ).finally(() => database.close());

  expect(imported.migrations).toEqual([later.name]);
  expect(await query(url, `SELECT id_length FROM instance WHERE business_id = 'large'`)).toEqual([{ id_length: 5 }]);
  expect(await query(url, 'SELECT FROM attempt')).toHaveLength(3);
  await expect(exportOf(url)).rejects.toThrow('A newer version of Millrace');
});

// If this fails, a released migration or a stored format has changed. Mend that: the file is never made again.
it('imports an export of the first version, whose instances then run to their ends', async () => {
  const { url } = await restored(await readFile(new URL('first-version.fixture.millrace', import.meta.url)));
  const old = new Tenant(await nodeForTest(url), 'default');
  await old.sdk.resumeServer({ reason: 'A test' });

  const { key, leaseToken, variables } = await old.job('charge');
  await old.sdk.completeJob(key, { leaseToken });
  await old.sdk.publish({ name: 'paid', correlationKey: 'order-1' });
  const [task] = (await old.sdk.searchTasks({})).items;
  await old.sdk.completeTask(task.key, {});

  expect(variables).toEqual({ total: 40 });
  for (const workflowId of ['job', 'message', 'task', 'timer', 'ended']) {
    expect(await old.sdk.result(workflowId)).toMatchObject({ status: 'completed' });
  }
  expect(await verifyDatabase(at(url))).toEqual({ instances: 5, differences: [] });
});

it('leaves the database empty after a file that turns out to be cut off or damaged', async () => {
  const url = await emptyDatabase();
  const damaged = Buffer.from(file);
  damaged[file.length - 100] ^= 1;

  await expect(importDatabase(at(url), Readable.from([file.subarray(0, -1)]))).rejects.toThrow('incomplete');
  await expect(importDatabase(at(url), Readable.from([damaged]))).rejects.toThrow('damaged');

  expect(await query(url, TABLES)).toEqual([]);
  await expect(exportOf(url)).rejects.toThrow('no Millrace data');
});

it('lets one of two imports at once succeed, and replaces no installation', async () => {
  const url = await emptyDatabase();
  const outcomes = await Promise.allSettled([1, 2].map(() => importDatabase(at(url), Readable.from([file]))));
  expect(outcomes.map((one) => (one.status === 'rejected' ? String(one.reason.message) : 'imported')).sort()).toEqual([
    expect.stringContaining('holds a Millrace installation already'),
    'imported',
  ]);
});

it("leaves out, and leaves alone, a table that is not Millrace's", async () => {
  const source = await restored(file);
  const target = await emptyDatabase();
  await query(source.url, `CREATE TABLE guest AS SELECT 'source' AS side`);
  await query(target, `CREATE TABLE guest AS SELECT 'target' AS side`);

  const { leftOut } = await importDatabase(at(target), Readable.from([await exportOf(source.url)]));

  expect(leftOut).toEqual(['guest']);
  expect(await query(target, 'SELECT * FROM guest')).toEqual([{ side: 'target' }]);
});

it('exports through the API one at a time, also after a caller has hung up, and records who asked', async () => {
  const release = await cluster.hold('LOCK TABLE saved_view');
  const hangUp = new AbortController();
  const abandoned = tenant.sdk.exportDatabase({ signal: hangUp.signal }).catch(() => undefined);
  const audit = () => new Tenant(tenant.node, 'default').sdk.searchAudit({ action: 'server.export' });
  await expect.poll(async () => (await audit()).items, PATIENTLY).toHaveLength(1);

  expect(await send(`${tenant.node.url}/v1/export`, 'GET')).toMatchObject(refusal(409, 'EXPORT_RUNNING'));
  hangUp.abort();
  await Promise.all([abandoned, release()]);

  const again = await vi.waitFor(() => tenant.sdk.exportDatabase(), PATIENTLY);
  expect(await restored(await buffer(again))).toMatchObject({ instances: await tenant.count() });
});
