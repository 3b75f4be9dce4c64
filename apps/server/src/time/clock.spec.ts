import { catching, end, job, on, processOf, sequence, start } from '@millrace/engine/diagrams';
import pg from 'pg';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { createDatabase, type TestDatabase } from '../../../../e2e/support/postgres.ts';
import type { RunningServer } from '../index.ts';
import { inLine, metric, nodeOn, PATIENTLY, send, Tenant } from '../spec-support/nodes.ts';
import { DatabaseClock } from './clock.ts';

describe("a node's estimate", () => {
  beforeEach(() => void vi.useFakeTimers({ toFake: ['performance'] }));
  afterEach(() => void vi.useRealTimers());

  async function tell(clock: DatabaseClock, now: number, answerMs = 0) {
    const run = async () => {
      vi.advanceTimersByTime(answerMs);
      return [{ now }] as never[];
    };
    expect(await clock.read({ run })).toBe(now);
    return clock;
  }
  const clockAt = (now: number) => tell(new DatabaseClock({ transaction: vi.fn() }), now);

  it('stays behind a database whose clock is being slewed, and never steps back', async () => {
    const clock = await clockAt(0);
    vi.advanceTimersByTime(60_000);
    const estimate = clock.now();
    expect(estimate).toBeGreaterThan(59_900);
    expect(estimate).toBeLessThanOrEqual(59_970);
    expect(clock.reached()).toBe(0);
    expect((await tell(clock, 59_970)).now()).toBe(59_970);
  });

  it('is not set back by a slow answer', async () => {
    expect((await tell(await clockAt(0), 0, 2000)).now()).toBeGreaterThan(1990);
  });

  it('gives way to a reading that proves it ahead', async () => {
    const clock = await clockAt(10_000);
    vi.advanceTimersByTime(3000);
    expect((await tell(clock, 11_000)).now()).toBe(11_000);
    expect((await tell(clock, 5)).now()).toBe(5);
  });
});

// Against a database whose clock stands still, a node's own runs infinitely fast.
describe("with the database's clock in the spec's hands", () => {
  const HOUR = 3_600_000;
  let [database, client, node]: [TestDatabase, pg.Client, RunningServer] = [] as never;
  let time = Date.now();
  const move = (ms: number) => client.query('UPDATE spec.clock SET stands_at = $1', [new Date((time += ms))]);

  beforeAll(async () => {
    database = await createDatabase();
    await (client = new pg.Client(database.url)).connect();
    await client.query(`
      ALTER DATABASE ${client.database} SET search_path = public, pg_catalog;
      CREATE SCHEMA spec;
      CREATE TABLE spec.clock AS SELECT now() AS stands_at;
      CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql AS 'SELECT stands_at FROM spec.clock'`);
    await move(0);
    node = await nodeOn(database.url);
  });
  afterAll(async () => {
    await Promise.all([node.close(), client.end()]);
    await database.drop();
  });

  async function deployed(name: string, content: string, ...others: string[]) {
    await send(`${node.url}/v1/namespaces`, 'POST', { name });
    const tenant = new Tenant(node, name);
    await tenant.deploy(content, ...others);
    return tenant;
  }

  async function untilRungInVain() {
    const before = await metric(node, 'futile_alarms_total');
    await expect.poll(() => metric(node, 'futile_alarms_total'), PATIENTLY).toBeGreaterThan(before + 3);
  }

  it('lets no timer fire, and no lease or message expire, before the database has got there', async () => {
    const tenant = await deployed(
      'fast',
      inLine(catching('wait', on.timer('PT0.05S'))),
      processOf('ticking', sequence(start('tick', on.timer('R1/PT0.05S', 'Cycle')), end('over'))),
      processOf('working', inLine(job('work'), catching('paid', on.message('paid')))),
    );
    await tenant.start('timed');
    await tenant.sdk.start({ workflowType: 'working', workflowId: 'leased', input: { key: 'k' } });
    const { key, leaseToken } = await tenant.job('work', { lease: '50ms' });
    await tenant.sdk.publish({ name: 'paid', correlationKey: 'k', ttl: '1ms' });
    await untilRungInVain();
    await tenant.sdk.completeJob(key, { leaseToken });

    expect(await tenant.sdk.result('leased')).toMatchObject({ status: 'completed' });
    expect(await tenant.events('leased', 'JobFailed')).toEqual([]);
    expect(await tenant.events('timed', 'TimerFired')).toEqual([]);
    expect(await tenant.count(`workflowType = 'ticking'`)).toBe(0);

    await move(1000);
    await tenant.sdk.result('timed');
    expect(await tenant.events('timed', 'TimerFired')).toMatchObject([{ lateMs: 950 }]);
    await expect.poll(() => tenant.count(`workflowType = 'ticking'`), PATIENTLY).toBe(1);
  });

  it('follows it back, though not within an instance, and shortens no wait', async () => {
    const tenant = await deployed('back', inLine(job('work'), catching('wait', on.timer('PT0.05S'))));
    const before = time;
    const work = async () => {
      const { key, leaseToken } = await tenant.job('work', { lease: '10h' });
      await tenant.sdk.completeJob(key, { leaseToken });
    };
    await tenant.start('older');
    await move(-HOUR);
    await work();
    await tenant.start('newer');
    await work();
    await untilRungInVain();
    await move(50);

    expect(Date.parse((await tenant.sdk.result('newer')).closeTime)).toBe(before - HOUR + 50);
    expect(new Set((await tenant.events('older')).map(({ at }) => Date.parse(at)))).toEqual(new Set([before]));
    await move(HOUR);
    expect(Date.parse((await tenant.sdk.result('older')).closeTime)).toBe(before + 50);
  });
});
