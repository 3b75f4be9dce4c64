import { randomBytes } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import type { Report } from '../faults/sagas/report.ts';
import { startWorkload } from '../faults/sagas/workload.ts';
import { Daemons } from '../support/daemons.ts';
import { startPgBouncer } from '../support/pgbouncer.ts';
import { listingHosts } from '../support/postgres.ts';
import { startServer } from '../support/server.ts';
import { Patroni, type Member } from './patroni.ts';

const SAGAS_PER_FAULT = Math.ceil(Number(process.env.FAULT_SAGAS ?? 3000) / 3);

/** Takes the primary away, and gives what brings it back once another has taken over. */
type Fault = (primary: Member, synchronous: Member, patroni: Patroni) => Promise<() => unknown>;

const FAULTS: Record<string, Fault> = {
  async 'primary killed'(primary) {
    await primary.kill();
    return () => primary.start();
  },
  // It wakes up in the belief that it is the primary still.
  'primary frozen': async (primary) => primary.freeze(),
  async switchover(primary, synchronous, patroni) {
    const switched = patroni.switchOver(primary, synchronous);
    return () => switched;
  },
};

interface Failover {
  fault: string;
  at: number;
  promotedAt: number;
}

/** From the last write that was acknowledged by the old primary to the first by the new. */
function pauseOf({ fault, at, promotedAt }: Failover, { logs }: Report) {
  const times = logs.filter(({ type }) => ['started', 'published', 'completed'].includes(type)).map((line) => line.at);
  const resumedAt = times.find((time) => time > promotedAt) ?? Infinity;
  const around = times.filter((time) => time >= (times.findLast((last) => last <= at) ?? 0) && time <= resumedAt);
  const pause = Math.max(...around.slice(1).map((time, index) => time - (around[index] ?? time)));
  const seconds = (ms: number) => Math.round(ms / 100) / 10;
  return { fault, 'promoted after (s)': seconds(promotedAt - at), 'pause (s)': seconds(pause) };
}

it('loses and repeats nothing across Patroni failovers', async () => {
  const daemons = new Daemons();
  onTestFinished(() => daemons.stop());
  const patroni = await Patroni.start(daemons);
  const urls = patroni.members.map(({ url }) => url);
  const direct = listingHosts(urls);
  const pooled = listingHosts(await Promise.all(urls.map((url) => startPgBouncer(daemons, url))));
  const apiKey = randomBytes(24).toString('hex');
  const nodes = await Promise.all([
    startServer({ database: { url: direct }, env: { MILLRACE_API_KEY: apiKey } }),
    startServer({ database: { url: direct }, env: { MILLRACE_API_KEY: apiKey } }),
    startServer({ database: { url: pooled }, env: { MILLRACE_API_KEY: apiKey, DATABASE_DIRECT_URL: direct } }),
  ]);
  for (const node of nodes) onTestFinished(() => node.dispose());
  const sagas = 3 * SAGAS_PER_FAULT;
  const workload = await startWorkload({ urls: nodes.map(({ url }) => url), apiKey, sagas, allowed: 0 });
  onTestFinished(() => workload.dispose());

  const failovers: Failover[] = [];
  for (const [index, [fault, befall]] of Object.entries(FAULTS).entries()) {
    const { primary, synchronous } = await patroni.whole();
    workload.allow((index + 1) * SAGAS_PER_FAULT);
    expect(await workload.until(() => workload.ended >= (index + 0.2) * SAGAS_PER_FAULT)).toBe(true);
    const at = Date.now();
    const mend = await befall(primary, synchronous, patroni);
    await patroni.primary(primary);
    failovers.push({ fault, at, promotedAt: Date.now() });
    console.log(`${fault}: ${primary.name} has been replaced, with ${workload.ended} of ${sagas} sagas ended`);
    await mend();
    await workload.drained();
    for (const { url } of nodes)
      await expect.poll(async () => (await fetch(`${url}/readyz`)).status, { timeout: 60_000 }).toBe(200);
  }

  const report = await workload.finish();
  const metrics = await Promise.all(nodes.map(async ({ url }) => (await fetch(`${url}/metrics`)).text()));
  const doubtful: Record<string, number> = {};
  for (const [, outcome = '', count] of metrics.join('').matchAll(/doubtful_commits_total\{outcome="(\w+)"\} (\d+)/g))
    doubtful[outcome] = (doubtful[outcome] ?? 0) + Number(count);
  console.log({ sagas, acknowledged: report.acknowledged, 'commits in doubt': doubtful });
  console.table(failovers.map((failover) => pauseOf(failover, report)));

  expect(report.findings).toEqual([]);
  expect(report.acknowledged.starts).toBe(sagas);
  expect(await nodes[0].verify()).toMatchObject({ code: 0 });
});
