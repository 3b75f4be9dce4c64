// One story, told in order: a standby is cut off, falls behind and is promoted, while the old primary runs on.
import { end, job, on, processOf, sequence, start, throwing } from '@millrace/engine/diagrams';
import { Millrace } from '@millrace/sdk';
import pg from 'pg';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { builtCommand, runCommand } from '../../../../e2e/support/command.ts';
import { cutOffFromPrimary, startRegions, type Region } from '../../../../e2e/support/regions.ts';
import { promoteDatabase, readHostStatus, verifyDatabase, type RunningServer } from '../index.ts';
import { ADMIN_KEY, inLine, metric, nodeOn, PATIENTLY, refusal, send, Tenant } from '../spec-support/nodes.ts';

let old: Region;
let next: Region;
let bothUrl: string;
/** It knows only the old primary. */
let stranded: RunningServer;
/** It lists both. */
let following: RunningServer;
let tenant: Tenant;
let temporaryKey: string;
let lostWork: Awaited<ReturnType<typeof doWork>>;

const ofStandby = (name: string) => metric(following, `standby_${name}\\{standby="second_region"\\}`);
const epochOf = async ({ url }: RunningServer) =>
  Number((await send(`${url}/healthz`, 'GET')).headers.get('millrace-epoch')?.split(':')[1]);
const isReady = async ({ url }: RunningServer) => (await send(`${url}/readyz`, 'GET')).status === 200;
const db = (url: string, ...args: string[]) => runCommand(['db', ...args], { env: { DATABASE_URL: url } });

const startedBy = (id: string, trigger: string) =>
  processOf(id, sequence(start(`${id}-start`, trigger), job(`${id}-job`, { type: id }), end(`${id}-end`)));

/** Reaches a job in every way that a workflow can begin. */
async function doWork(through: Tenant) {
  const { sdk } = through;
  await sdk.completeJob(...(await through.job('first').then(({ key, leaseToken }) => [key, { leaseToken }] as const)));
  await sdk.start({ workflowType: 'plain' }, { idempotencyKey: 'start' });
  await sdk.publish({ name: 'ordered', correlationKey: 'k' }, { idempotencyKey: 'message' });
  await sdk.broadcast({ name: 'opened' }, { idempotencyKey: 'signal' });
  const types = ['second', 'plain-job', 'by-message', 'by-signal', 'by-throw'];
  return Promise.all(types.map((type) => through.job(type)));
}

beforeAll(builtCommand);

beforeAll(async () => {
  ({ primary: old, standby: next, bothUrl } = await startRegions());
  [stranded, following] = await Promise.all([nodeOn(old.url), nodeOn(bothUrl)]);
  temporaryKey = following.temporaryKey();
  tenant = new Tenant(following, 'default');
  await tenant.deploy(
    inLine(job('first'), throwing('shout', on.signal('shouted')), job('second')),
    processOf('plain', sequence(start('plain-start'), job('plain-job'), end('plain-end'))),
    startedBy('by-message', on.message('ordered')),
    startedBy('by-signal', on.signal('opened')),
    startedBy('by-throw', on.signal('shouted')),
  );
  await tenant.start('kept');
});

afterAll(async () => {
  await Promise.all([stranded?.close(), following?.close()]);
  await Promise.all([old?.stop(), next?.stop()]);
});

describe('before the promotion', () => {
  it('shows that a standby which keeps up would lose nothing', async () => {
    await old.caughtUp();

    await expect.poll(() => ofStandby('lag_bytes'), PATIENTLY).toBe(0);
    expect(await ofStandby('connected')).toBe(1);
    expect(await ofStandby('lag_seconds')).toBeLessThan(Infinity);
    expect(await metric(following, 'epoch')).toBe(1);
  });

  it('refuses to promote the wrong host, or while the old primary is sending', async () => {
    const refusals = [
      [{ databaseUrl: undefined }, 'Set DATABASE_URL'],
      [{ databaseUrl: bothUrl }, `--host. DATABASE_URL lists ${old.host}, ${next.host}`],
      [{ databaseUrl: bothUrl, host: 'mistyped' }, "--host must be one of DATABASE_URL's hosts"],
      [{ databaseUrl: bothUrl, host: old.host }, 'is a primary, at epoch 1'],
      [{ databaseUrl: next.url }, 'Stop the old primary first'],
      [{ databaseUrl: next.url, alreadyPromoted: true }, 'is still a standby'],
      [{ databaseUrl: next.url.replace(/\/\w+$/, '/template1'), force: true }, 'holds no Millrace data'],
      [{ databaseUrl: next.url, force: true }, 'may not promote'],
    ] as const;

    for (const [options, message] of refusals) await expect(promoteDatabase(options)).rejects.toThrow(message);

    expect(await readHostStatus(bothUrl)).toMatchObject([
      { role: 'primary', epoch: 1, standbys: [{ name: 'second_region', isConnected: true }] },
      { role: 'standby', epoch: 1, isReceiving: true },
    ]);
  });

  it('shows a lag that goes on growing once the standby is cut off', async () => {
    await cutOffFromPrimary(next);

    lostWork = await doWork(tenant);
    await tenant.deploy(inLine(job('lost-version')));
    await tenant.sdk.createNamespace({ name: 'lost' });
    await new Tenant(following, 'lost').count();

    await expect.poll(() => ofStandby('lag_bytes'), PATIENTLY).toBeGreaterThan(1000);
    const seconds = await ofStandby('lag_seconds');
    await expect.poll(() => ofStandby('lag_seconds'), PATIENTLY).toBeGreaterThan(seconds);
    expect(await ofStandby('connected')).toBe(0);
  });
});

describe('the promotion', () => {
  it('raises the epoch, and jumps every sequence past what the old primary gave out', async () => {
    const sequences = `SELECT sequencename AS name, coalesce(last_value, 0)::float8 AS value FROM pg_sequences
      WHERE schemaname = 'public' ORDER BY name`;

    const { code, stdout, stderr } = await db(next.adminUrl, 'promote', '--json');

    expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringContaining('Keep the old primary stopped') });
    expect(JSON.parse(stdout)).toMatchObject({ previousEpoch: 1, epoch: 2, lastReplayedAt: expect.any(String) });
    const [before, after] = await Promise.all([old.query(sequences), next.query(sequences)]);
    expect(after.length).toBeGreaterThan(64);
    expect(after.filter(({ value }, index) => value < before[index].value + 1_000_000)).toEqual([]);
  });

  it('is not made twice by mistake, and the old primary is pointed out', async () => {
    await expect(promoteDatabase({ databaseUrl: next.adminUrl })).rejects.toThrow('is a primary, at epoch 2');

    expect(await db(bothUrl, 'status')).toEqual({
      code: 1,
      stdout: expect.stringMatching(/primary\n {2}epoch 1 .*not connected, \d+ bytes behind.*primary\n {2}epoch 2 /s),
      stderr: expect.stringContaining('2 hosts take writes'),
    });
  });
});

describe('after the promotion', () => {
  it('a node that lists both goes over by itself, and forgets what was lost', async () => {
    await expect.poll(() => epochOf(following), PATIENTLY).toBe(2);

    expect(await new Tenant(following, 'lost').post('/workflows:count')).toMatchObject(
      refusal(404, 'NAMESPACE_NOT_FOUND'),
    );
    expect((await tenant.post('/workflows:count', {}, { key: temporaryKey })).body).toEqual({ count: 1 });
    expect(await tenant.sdk.get('kept')).toMatchObject({ active: ['first'] });
    expect(await metric(following, 'epoch')).toBe(2);
  });

  it('work that is done again has the same operation keys, and no key of a lost instance', async () => {
    const again = await doWork(tenant);

    expect(again.map(({ operationKey }) => operationKey)).toEqual(lostWork.map(({ operationKey }) => operationKey));
    for (const { key, leaseToken, workflowId } of lostWork) {
      const { status } = await tenant.post(`/jobs/${key}/complete`, { leaseToken });
      expect(status).toBe(workflowId === 'kept' ? 409 : 404);
    }
    for (const { key, leaseToken } of again) await tenant.sdk.completeJob(key, { leaseToken });
    expect(await tenant.count(`status = 'completed'`)).toBe(5);
    expect((await verifyDatabase({ dataDir: '', databaseUrl: next.url })).differences).toEqual([]);
  });

  it("a caller's claim of a high epoch refuses only that caller", async () => {
    const [{ id }] = await next.query('SELECT id FROM installation');
    const claiming = (claim: string) => tenant.post('/workflows:count', {}, { headers: { 'millrace-epoch': claim } });

    expect(await claiming(`${id}:9999999999`)).toMatchObject(refusal(503, 'STALE_EPOCH', 'at epoch 2'));
    expect(await claiming('2')).toMatchObject(refusal(400, 'INVALID_EPOCH'));

    expect((await claiming(`${id}:1`)).status).toBe(200);
    expect(await epochOf(following)).toBe(2);
  });

  it('no client that has seen it writes to the old primary, even with nowhere else to go', async () => {
    const url = [following.url, stranded.url];
    const millrace = new Millrace({ url, apiKey: ADMIN_KEY, namespace: 'default', retryForMs: 0 });
    await millrace.count();

    await next.refuseConnections();
    await expect.poll(() => isReady(following), PATIENTLY).toBe(false);

    await expect(millrace.start({ workflowType: 'plain', workflowId: 'late' })).rejects.toMatchObject({
      code: 'STALE_EPOCH',
    });
    expect(await old.query(`SELECT FROM instance WHERE workflow_id = 'late'`)).toEqual([]);
  });

  it('nor does a node, though the old primary is the only host that takes writes', async () => {
    await stranded.close();
    const [before] = await old.query('SELECT pg_current_snapshot()::text');

    const answer = await tenant.post('/workflows', { workflowType: 'plain' });
    const restarting = nodeOn(bothUrl, { env: { MILLRACE_MIN_EPOCH: '2' } });

    expect(answer).toMatchObject(refusal(503, 'DATABASE_UNAVAILABLE'));
    await expect(restarting).rejects.toThrow('it is at epoch 1, which epoch 2 has replaced');
    expect(await old.query('SELECT pg_current_snapshot()::text')).toEqual([before]);
    await next.acceptConnections();
    await expect.poll(() => isReady(following), PATIENTLY).toBe(true);
  });

  it('a node that starts takes the higher epoch, wherever that is in its list', async () => {
    const node = await nodeOn(bothUrl);
    onTestFinished(node.close);

    expect(await epochOf(node)).toBe(2);
  });

  it('a transaction that finds another database behind its connection does nothing', async () => {
    const client = new pg.Client(next.url);
    await client.connect();
    onTestFinished(() => client.end());
    await client.query('CREATE SCHEMA stale; CREATE TABLE stale.installation AS TABLE installation');
    await client.query('UPDATE stale.installation SET epoch = 1');

    // Probes read the real table, and see no change. So only the transaction's own check can refuse.
    await client.query('ALTER FUNCTION require_epoch SET search_path = stale');
    const answer = await tenant.post('/workflows', { workflowType: 'plain', workflowId: 'swapped' });

    await client.query('ALTER FUNCTION require_epoch RESET search_path');
    expect(answer).toMatchObject(refusal(503, 'DATABASE_UNAVAILABLE'));
    expect(await next.query(`SELECT FROM instance WHERE workflow_id = 'swapped'`)).toEqual([]);
  });

  it('a promotion that was interrupted keeps nodes away until it is run again', async () => {
    await next.query('ALTER SYSTEM SET default_transaction_read_only = on');
    await next.query('SELECT pg_reload_conf()');
    await expect.poll(() => isReady(following), PATIENTLY).toBe(false);

    await promoteDatabase({ databaseUrl: next.adminUrl, alreadyPromoted: true });

    await expect.poll(() => epochOf(following), PATIENTLY).toBe(3);
    expect(await isReady(following)).toBe(true);
  });

  it('the epoch can be raised under a running node, as far as the sequences have room', async () => {
    const raise = (epoch: number) => promoteDatabase({ databaseUrl: next.url, alreadyPromoted: true, epoch });
    await expect(raise(2000)).rejects.toThrow(/has room for \d+ more epochs/);

    expect(await raise(900)).toMatchObject({ previousEpoch: 3, epoch: 900 });

    await expect.poll(() => epochOf(following), PATIENTLY).toBe(900);
    await tenant.sdk.createNamespace({ name: 'late' });
    const late = new Tenant(following, 'late');
    await late.deploy(inLine(job('work')));
    const { executionId } = await late.start('with-a-long-key');
    const { key, leaseToken } = await late.job('work');
    await late.sdk.completeJob(key, { leaseToken });
    expect(await late.sdk.result('with-a-long-key')).toMatchObject({ executionId, status: 'completed' });
    expect(executionId).toHaveLength(19);
  });
});
