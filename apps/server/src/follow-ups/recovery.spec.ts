import { call, catching, end, flows, boundary, job, on, processOf, sequence, start } from '@millrace/engine/diagrams';
import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { inLine, metric, nodeOn, PATIENTLY, refusal, send, times, useNodes } from '../spec-support/nodes.ts';

const cluster = useNodes(1);

/** Until it is mended, the database refuses that statement on that table, as it would seem to a node that crashed there. */
async function refuse(statement: 'INSERT' | 'DELETE', table: string, when = 'true') {
  await cluster.query(`
    CREATE OR REPLACE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'refused by the spec'; END $$`);
  await cluster.query(`
    CREATE TRIGGER refusing BEFORE ${statement} ON ${table} FOR EACH ROW WHEN (${when}) EXECUTE FUNCTION refuse()`);
  return () => cluster.query(`DROP TRIGGER refusing ON ${table}`);
}

const failures = () => metric(cluster.nodes[0], 'failed_follow_ups_total');

it('carries out by the sweep a follow-up that failed at first', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(call('call', 'child')), processOf('child', inLine()));
  const [before, mend] = [await failures(), await refuse('INSERT', 'instance', `NEW.workflow_type = 'child'`)];
  await tenant.start('parent');
  await expect.poll(failures, PATIENTLY).toBeGreaterThan(before);
  await mend();
  expect(await tenant.sdk.result('parent')).toMatchObject({ status: 'completed' });
});

it('ignores follow-ups that are repeated because they could not be struck off', async () => {
  const tenant = await cluster.tenant();
  const noting = boundary('note', 'work', on.message('note'), false) + end('noted') + flows('note noted');
  await tenant.deploy(inLine(call('call', 'child'), job('work')) + noting, processOf('child', inLine()));
  const [before, mend] = [await failures(), await refuse('DELETE', 'follow_up')];
  await tenant.start('parent', { key: 'k' });
  await tenant.sdk.publish({ name: 'note', correlationKey: 'k', ttl: '1h' });
  await expect.poll(() => tenant.events('parent', 'MessageReceived'), PATIENTLY).not.toEqual([]);
  await expect.poll(failures, PATIENTLY).toBeGreaterThan(before + 2);
  await mend();
  await expect.poll(() => cluster.query('SELECT FROM follow_up'), PATIENTLY).toEqual([]);

  expect(await tenant.count(`workflowType = 'child'`)).toBe(1);
  expect(await tenant.events('parent', 'MessageReceived')).toHaveLength(1);
});

it('fires each timer once and never early on real time, with two nodes ringing', async () => {
  const second = await nodeOn(cluster.databaseUrl);
  onTestFinished(() => second.close());
  const tenant = await cluster.tenant();
  const cycle = processOf('cycle', sequence(start('tick', on.timer('R3/PT0.4S', 'Cycle')), end('over')));
  await tenant.deploy(
    inLine(catching('long-ago', on.timer('0001-01-01T00:00:00Z', 'Date')), catching('wait', on.timer('PT0.3S'))),
    cycle,
  );
  await times(50, (index) => tenant.start(`w${index}`));
  await times(50, async (index) => {
    await tenant.via(second).sdk.result(`w${index}`);
    const [, fired, ...more] = await tenant.events(`w${index}`, 'TimerFired');
    expect(more).toEqual([]);
    expect(Date.parse(fired.at)).toBeGreaterThanOrEqual(Date.parse(fired.dueAt));
  });
  await expect.poll(() => cluster.query(`SELECT FROM start_trigger WHERE kind = 'timer'`), PATIENTLY).toEqual([]);
  const ticks = (await tenant.sdk.search({ filter: `workflowType = 'cycle'` })).items.map(
    ({ workflowId }) => workflowId,
  );
  expect(ticks).not.toEqual([]);
  expect(new Set(ticks).size).toBe(ticks.length);
});

it('answers 503 while the database is away, and goes on by itself afterwards', async () => {
  const tenant = await cluster.tenant();
  await tenant.deploy(inLine(job('work')));
  const url = new URL(cluster.databaseUrl);
  const name = url.pathname.slice(1);
  url.pathname = 'postgres';
  const admin = new pg.Client(url.href);
  await admin.connect();
  onTestFinished(() => admin.end());
  await admin.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS false`);
  await admin.query('SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = $1', [name]);

  const refused = await tenant.post('/workflows', { workflowType: 'main' });
  const readiness = await send(`${cluster.nodes[0].url}/readyz`, 'GET');
  await admin.query(`ALTER DATABASE ${name} ALLOW_CONNECTIONS true`);

  expect(refused).toMatchObject(refusal(503, 'DATABASE_UNAVAILABLE'));
  expect(refused.headers.get('retry-after')).toBe('1');
  expect(readiness.status).toBe(503);
  await tenant.start('after');
  expect(await tenant.job('work')).toMatchObject({ workflowId: 'after' });
});

it('removes receipts and messages that have expired, and keeps the rest', async () => {
  const tenant = await cluster.tenant();
  for (const name of ['old', 'new']) await tenant.post('/messages', { name, ttl: '1h' }, { idempotencyKey: name });
  await cluster.query(`
    UPDATE message SET expires_at = now() - interval '2 minutes' WHERE name = 'old';
    UPDATE receipt SET created_at = now() - interval '25 hours' WHERE created_at < (SELECT max(created_at) FROM receipt)`);
  const second = await nodeOn(cluster.databaseUrl);
  onTestFinished(() => second.close());
  await expect
    .poll(() => cluster.query(`SELECT name FROM message WHERE name IN ('old', 'new')`), PATIENTLY)
    .toEqual([{ name: 'new' }]);
  expect(await cluster.query('SELECT FROM receipt')).toHaveLength(1);
});
