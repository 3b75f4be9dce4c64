// The sagas of e2e/faults across a promotion, on real processes. `npm run test:region` runs it.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, request } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, it, onTestFinished } from 'vitest';
import { check } from '../faults/sagas/checker.ts';
import { linesOf, type Line } from '../faults/sagas/log.ts';
import { startWorkload, type WorkloadOptions } from '../faults/sagas/workload.ts';
import { runCommand } from '../support/command.ts';
import { cutOffFromPrimary, startRegions, type Region } from '../support/regions.ts';
import { startServer, type TestServer } from '../support/server.ts';

const SAGAS = Number(process.env.REGION_SAGAS);
const PATIENTLY = { timeout: 60_000, interval: 50 };
const LONG = { timeout: 20 * 60_000 };
const apiKey = randomUUID();

/** What only a client's call can add to. */
const CLIENTS_MARKS = `
  SELECT (SELECT count(*) FROM instance WHERE workflow_type = 'saga') AS starts,
    (SELECT max(published_at) FROM message) AS published, (SELECT count(*) FROM job WHERE leased_at > pg_postmaster_start_time()) AS leases`;

async function nodeOn(url: string): Promise<TestServer> {
  const node = await startServer({ database: { url }, env: { MILLRACE_API_KEY: apiKey } });
  onTestFinished(() => node.dispose());
  return node;
}

async function regions() {
  const both = await startRegions();
  for (const region of [both.primary, both.standby]) onTestFinished(() => region.stop());
  return both;
}

async function sagasOn(urls: string[], options: Partial<WorkloadOptions> = {}) {
  const workload = await startWorkload({ urls, apiKey, sagas: SAGAS, concurrency: 60, ...options });
  onTestFinished(() => workload.dispose());
  return workload;
}

async function promote({ adminUrl }: Region): Promise<{ epoch: number; lastReplayedAt: string }> {
  const { code, stdout, stderr } = await runCommand(['db', 'promote', '--json'], { env: { DATABASE_URL: adminUrl } });
  expect(code, stderr).toBe(0);
  return JSON.parse(stdout);
}

/** Stands in front of a node, and notes the status of its answers to calls of the API. */
async function watched({ url }: TestServer) {
  const statuses: number[] = [];
  const proxy = createServer((incoming, outgoing) => {
    const { url: path = '', method, headers } = incoming;
    const forwarded = request(url + path, { method, headers, agent: false }, (answer) => {
      const { statusCode = 0 } = answer;
      if (path.startsWith('/v1/')) statuses.push(statusCode);
      answer.on('error', () => outgoing.destroy()).pipe(outgoing.writeHead(statusCode, answer.headers));
    });
    outgoing.on('close', () => forwarded.destroy());
    incoming.pipe(forwarded.on('error', () => outgoing.destroy()));
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, statuses };
}

const isReady = async ({ url }: TestServer) => (await fetch(`${url}/readyz`)).ok;

async function lagSeconds({ url }: TestServer): Promise<number> {
  const text = await (await fetch(`${url}/metrics`)).text();
  return Number(/^millrace_standby_lag_seconds\S* (\S+)$/m.exec(text)?.[1]);
}

it('loses nothing in a planned move, and nothing that has seen it writes to the old primary again', LONG, async () => {
  const { primary, standby, bothUrl } = await regions();
  const stranded = await nodeOn(primary.url);
  const following = await Promise.all([nodeOn(bothUrl), nodeOn(bothUrl)]);
  const atStranded = await watched(stranded);
  const urls = following.map(({ url }) => url);
  const workload = await sagasOn([atStranded.url, ...urls], { allowed: Math.floor(SAGAS * 0.8) });
  const share = (part: number) => workload.until(() => workload.ended >= SAGAS * part);

  await share(0.25);
  await primary.cluster.shutDown();
  await promote(standby);
  await stranded.kill();
  await share(0.6);

  // Someone starts the old primary again. For a while, it is the only database that the nodes can use.
  await primary.cluster.start();
  const [before] = await primary.query('SELECT pg_current_snapshot()::text');
  const [marks] = await primary.query(CLIENTS_MARKS);
  await standby.refuseConnections();
  workload.allow(SAGAS);
  for (const node of following) await expect.poll(() => node.output, PATIENTLY).toContain('epoch 2 has replaced');
  expect(await Promise.all(following.map(isReady))).toEqual([false, false]);
  expect(await primary.query('SELECT pg_current_snapshot()::text')).toEqual([before]);

  // Then its node comes back too, as the only one that is ready.
  atStranded.statuses.length = 0;
  await stranded.start();
  await expect.poll(() => atStranded.statuses.length, PATIENTLY).toBeGreaterThan(SAGAS / 5);
  await standby.acceptConnections();
  const { findings, acknowledged } = await workload.finish({ urls });

  expect(findings).toEqual([]);
  expect(acknowledged.starts).toBe(SAGAS);
  expect(await isReady(stranded)).toBe(true);
  expect(new Set(atStranded.statuses)).toEqual(new Set([503]));
  const [now] = await primary.query(CLIENTS_MARKS);
  expect(now).toMatchObject({ starts: marks.starts, leases: '0' });
  expect(Number(now.published)).toBeLessThanOrEqual(Number(marks.published));
  expect(await runCommand(['verify'], { env: { DATABASE_URL: standby.url } })).toMatchObject({ code: 0 });
  console.log(
    `${SAGAS} sagas, none harmed. The old region refused all ${atStranded.statuses.length} calls that reached it.`,
  );
});

it('loses only what the metric showed when a region is lost, and repeats steps under the same keys', LONG, async () => {
  const { primary, standby, bothUrl } = await regions();
  const node = await nodeOn(bothUrl);
  // A saga whose message is lost never ends, so the run ends by running out of patience.
  const workload = await sagasOn([node.url], { concurrency: 100, patienceMs: 25_000 });
  await workload.until(() => workload.ended >= SAGAS / 4);

  await cutOffFromPrimary(standby);
  const endedAtCut = workload.ended;
  await workload.until(() => workload.ended >= endedAtCut + 30);
  await expect.poll(() => lagSeconds(node), PATIENTLY).toBeGreaterThan(0);
  const seconds = await lagSeconds(node);
  await expect.poll(() => lagSeconds(node), PATIENTLY).toBeGreaterThan(seconds);
  const shownMs = 1000 * (await lagSeconds(node));
  // The reading may be a second old.
  const safeUntil = Date.now() - shownMs - 1000;
  await primary.cluster.crash();
  await expect.poll(() => isReady(node), PATIENTLY).toBe(false);
  const lastLostAt = Date.now();
  const { lastReplayedAt } = await promote(standby);
  const { findings, logs, runs } = await workload.finish();

  const atRisk = new Set(logs.filter(({ at }) => at >= safeUntil).map(({ saga }) => saga));
  const kinds = new Set(findings.map(({ kind }) => kind));
  expect(Date.parse(lastReplayedAt)).toBeGreaterThanOrEqual(safeUntil);
  expect(findings.filter(({ saga }) => !atRisk.has(saga))).toEqual([]);
  expect(kinds).toContain('completion-lost');
  for (const kind of ['operation-key', 'broken-history', 'start-twice', 'message-twice', 'timer-twice'])
    expect(kinds).not.toContain(kind);
  // A charge that is made again sets its timer anew, so a capture in the lost work may well be before that.
  const isLostCapture = (line: Line) => line.type === 'completing' && line.step === 'capture' && line.at <= lastLostAt;
  const ofSurvivors = check(
    logs.filter((line) => !isLostCapture(line)),
    { runs, at: Date.now() },
  );
  expect(ofSurvivors.filter(({ kind }) => kind === 'timer-early')).toEqual([]);
  const acknowledgedSteps = linesOf(logs, 'completed').map(({ saga, step }) => `${saga} ${step}`);
  const repeated = acknowledgedSteps.length - new Set(acknowledgedSteps).size;
  expect(repeated).toBeGreaterThan(0);
  expect(await runCommand(['verify'], { env: { DATABASE_URL: standby.url } })).toMatchObject({ code: 0 });
  console.log(
    `The metric showed ${shownMs} ms. ${new Set(findings.map(({ saga }) => saga)).size} sagas lost work, none from before ` +
      `that. ${repeated} steps ran again, each under its operation key.`,
  );
});
