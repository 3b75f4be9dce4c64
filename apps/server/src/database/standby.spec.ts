import { job } from '@millrace/engine/diagrams';
import pg from 'pg';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { listingHosts, startCluster, type Cluster } from '../../../../e2e/support/postgres.ts';
import { verifyDatabase, type RunningServer } from '../index.ts';
import { inLine, metric, nodeOn, PATIENTLY, refusal, send, Tenant, type Answer } from '../spec-support/nodes.ts';

// These run in order, on a primary and its synchronous standby.
let primary: Cluster;
let standby: Cluster;
let nodes: RunningServer[] = [];
let first: Tenant;
let second: Tenant;
let following: string;

async function ask({ url }: Cluster, ...statements: string[]) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    let rows: Record<string, string>[] = [];
    for (const text of statements) ({ rows } = await client.query(text));
    return rows;
  } finally {
    await client.end();
  }
}

const set = (cluster: Cluster, name: string, value: string) =>
  ask(cluster, `ALTER SYSTEM SET ${name} = ${pg.escapeLiteral(value)}`, 'SELECT pg_reload_conf()');

const followers = () => ask(primary, 'SELECT sync_state FROM pg_stat_replication');
const waitingOf = (node: string) =>
  `FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND application_name = '${node}'`;
const readiness = async ({ node }: Tenant) => (await send(`${node.url}/readyz`, 'GET')).status;

const start = (tenant: Tenant, workflowId: string) =>
  tenant.post('/workflows', { workflowType: 'main', workflowId }, { idempotencyKey: workflowId });

/** Its repeat locks no row, so nothing but its mark has it wait for the standby. */
const publish = (tenant: Tenant, name: string) =>
  tenant.post('/messages', { name, ttl: '1h' }, { idempotencyKey: name });

/** Leaves a change that the primary shows to everyone, but the standby has never heard of. */
async function leaveUnconfirmed(request: () => Promise<Answer>, show: string) {
  await set(standby, 'primary_conninfo', '');
  await expect.poll(followers, PATIENTLY).toEqual([]);
  const answer = request();
  await expect
    .poll(() => ask(primary, `SELECT pg_cancel_backend(pid) ${waitingOf('first')}`, show), PATIENTLY)
    .toHaveLength(1);
  return { answer };
}

beforeAll(async () => {
  primary = await startCluster({ settings: { wal_retrieve_retry_interval: '50ms' } });
  standby = await startCluster({ standbyOf: primary });
  [{ primary_conninfo: following }] = await ask(standby, 'SHOW primary_conninfo');
  await set(primary, 'synchronous_standby_names', '*');
  await vi.waitFor(async () => expect(await followers()).toEqual([{ sync_state: 'sync' }]), PATIENTLY);
  const url = listingHosts([standby.url, primary.url]);
  nodes = await Promise.all(['first', 'second'].map((name) => nodeOn(`${url}?application_name=${name}`)));
  [first, second] = nodes.map((node) => new Tenant(node, 'default'));
  await first.deploy(inLine(job('work')));
  await second.start('early');
});

afterAll(async () => {
  await Promise.all(nodes.map((node) => node.close()));
  await Promise.all([primary?.stop(), standby?.stop()]);
});

it('refuses to serve from a standby alone, which is enough to verify', async () => {
  await expect(nodeOn(standby.url)).rejects.toThrow(
    `127.0.0.1:${standby.port}: it is a standby. Name a running primary`,
  );
  expect(await verifyDatabase({ dataDir: '', databaseUrl: standby.url })).toMatchObject({ differences: [] });
});

it('acknowledges neither a commit that the standby lacks nor its repeat, and takes no more work meanwhile', async () => {
  const { answer } = await leaveUnconfirmed(() => publish(first, 'paid'), 'SELECT FROM message');
  const answers = [answer, publish(second, 'paid')];
  let answered = 0;
  for (const one of answers) void one.then(() => answered++);

  await expect.poll(() => readiness(first), PATIENTLY).toBe(503);
  expect(answered).toBe(0);
  await set(standby, 'primary_conninfo', following);

  const [original, repeat] = await Promise.all(answers);
  expect(original.status).toBe(200);
  expect(repeat).toMatchObject({ status: 200, body: original.body });
  for (const tenant of [first, second]) await expect.poll(() => readiness(tenant), PATIENTLY).toBe(200);
});

it('follows a promotion while the old primary still runs, and refuses what only that one had', async () => {
  const { answer } = await leaveUnconfirmed(
    () => start(first, 'lost'),
    `SELECT FROM instance WHERE workflow_id = 'lost'`,
  );
  await ask(standby, 'SELECT pg_promote()');

  expect(await answer).toMatchObject(refusal(503, 'DATABASE_UNAVAILABLE'));
  expect(await metric(first.node, 'doubtful_commits_total\\{outcome="rolled_back"\\}')).toBeGreaterThan(0);
  expect((await first.get('/workflows/lost')).status).toBe(404);
  await second.start('lost');
  const kept = await ask(standby, 'SELECT workflow_id FROM instance ORDER BY 1');
  expect(kept.map((row) => row.workflow_id)).toEqual(['early', 'lost']);
  expect(await ask(standby, 'SELECT name FROM message')).toEqual([{ name: 'paid' }]);
  expect(await verifyDatabase({ dataDir: '', databaseUrl: standby.url })).toMatchObject({ differences: [] });
});

it('does not go back to the old primary when the new one goes away', async () => {
  await set(primary, 'synchronous_standby_names', '');
  await standby.stop();
  await expect.poll(() => metric(first.node, 'database_up'), PATIENTLY).toBe(0);

  expect(await start(first, 'astray')).toMatchObject(refusal(503, 'DATABASE_UNAVAILABLE'));
  expect(await ask(primary, `SELECT FROM instance WHERE workflow_id = 'astray'`)).toEqual([]);
});
