import { JobFailure } from '@millrace/sdk';
import { describe, expect, it, vi } from 'vitest';
import { parseScenario, TestEngine } from '../index.ts';
import { ORDER } from '../spec-support/order.ts';
import { SHOP } from '../spec-support/shop.ts';

async function open(handlers = {}, options = {}) {
  const engine = new TestEngine();
  await engine.deploy([
    { name: 'shop.bpmn', content: SHOP },
    { name: 'order.bpmn', content: ORDER },
  ]);
  const refund = vi.fn();
  const shop = await engine.start('shop', { total: 40 }, options);
  await engine.work({ refund, ...handlers });
  return { engine, shop, refund };
}

const charge = () => ({ receipt: 'r-1' });
const stateOf = (shop) => shop.effects[0].state;

describe('the ledger', () => {
  it('has an effect as submitted while its handler runs, and then with its receipt', async () => {
    const { engine, shop } = await open();
    expect(stateOf(shop)).toBe('intended');

    await engine.work({ charge: () => ({ during: stateOf(shop) }) });

    expect(shop.effects).toMatchObject([{ elementId: 'charge', state: 'applied', receipt: { during: 'submitted' } }]);
  });

  it.each([
    ['absent', () => Promise.reject(new JobFailure('Refused', { effect: 'absent' }))],
    ['unknown', () => Promise.reject(new JobFailure('Cut off', { retryable: false, effect: 'unknown' }))],
    ['unknown', () => ({ id: 1n })],
  ])("has a failure's effect as %s (case %#)", async (effect, handler) => {
    const { shop } = await open({ charge: handler });

    expect(stateOf(shop)).toBe(effect);
    expect(shop.history.find(({ type }) => type === 'JobFailed')).toMatchObject({ effect });
  });

  it('takes the word of whoever resolves an incident', async () => {
    const { shop } = await open();
    await (await shop.take('charge')).loseLease();
    await (await shop.take('charge')).loseLease();
    expect([stateOf(shop), shop.incidents.length]).toEqual(['unknown', 1]);

    await expect(shop.resolve('charge', { effect: 'applied' })).rejects.toThrow('absent or unknown');
    await shop.resolve('charge', { effect: 'absent' });

    expect(stateOf(shop)).toBe('absent');
  });
});

describe('a job that is taken', () => {
  it('is left alone by handlers until it times out, and is then retried under the same key', async () => {
    const { engine, shop } = await open();
    const hanging = await shop.take('charge');
    await hanging.saveCheckpoint(3);
    const retry = vi.fn(charge);
    await engine.work({ charge: retry });
    expect(retry).not.toHaveBeenCalled();

    await engine.advance('1m');

    expect(hanging.signal.reason.code).toBe('STALE_LEASE');
    expect(retry.mock.calls).toMatchObject([[{ attempt: 2, operationKey: hanging.operationKey, checkpoint: 3 }]]);
    await expect(hanging.complete()).rejects.toMatchObject({ code: 'JOB_GONE' });
  });

  it.each([['shop'], ['order']])('of a %s may answer late, until the next hand-out', async (process) => {
    const { engine } = await open();
    const [first, second] = [await engine.start(process, { total: 2 }), await engine.start(process, { total: 1 })];
    const [late, stale] = [await first.take('charge'), await second.take('charge')];
    await expect(first.take('charge')).rejects.toThrow('no open job');
    await late.loseLease();
    await stale.loseLease();

    await late.complete({ receipt: 'late' });
    await second.take('charge');

    expect(first.variables.receipt).toBe('late');
    await expect(stale.complete()).rejects.toMatchObject({ code: 'STALE_LEASE' });
  });

  it('holds the refund back after a cancel, until it answers', async () => {
    const { shop, refund } = await open();
    const job = await shop.take('charge');

    await shop.cancel();
    expect([shop.status, job.signal.reason.code, refund.mock.calls]).toEqual(['running', 'JOB_CANCELED', []]);
    await job.fail(new Error('Stopped half-way'));

    expect(refund.mock.calls).toMatchObject([[{ compensates: job.operationKey }]]);
    shop.expect({ status: 'canceled' });
  });
});

describe('control', () => {
  it('aborts the signal of a handler whose job is interrupted, and still takes its answer', async () => {
    const { engine, shop, refund } = await open();

    await engine.work({ charge: async ({ signal }) => (await shop.cancel(), { told: signal.reason.code }) });

    expect(refund.mock.calls).toMatchObject([[{ variables: { told: 'JOB_CANCELED' } }]]);
    expect(stateOf(shop)).toBe('compensated');
  });

  it('answers or refuses queries and updates', async () => {
    const { shop } = await open({ charge });

    expect(shop.query('[total, workflow.active]')).toEqual([40, ['add']]);
    expect(() => shop.query('1 +')).toThrow('not valid FEEL');
    await expect(shop.update('add', { amount: 0 })).rejects.toMatchObject({ code: 'UPDATE_REJECTED' });
    expect(await shop.update('add', { amount: 2 })).toBe(42);
  });

  it('keeps a signal until it is taken, and leads to the run that continues', async () => {
    const { engine, shop } = await open();
    await shop.signal('add', { again: true });
    expect(shop.latestRun).toBe(shop);

    await engine.work({ charge });

    shop.expect({ status: 'continued' });
    shop.latestRun.expect({ status: 'running', active: ['add'], variables: { total: 1 } });
    expect(engine.instances('shop')[1]).toBe(shop.latestRun);
  });

  it('compensates a run that times out', async () => {
    const { engine, shop } = await open({ charge }, { timeouts: { run: '1h' } });

    await engine.advance('1h');

    shop.expect({ status: 'timedOut', completed: { refund: 1 } });
  });
});

it.each(['canceled', 'timedOut', 'continued'])('a scenario may expect the status %s', (status) => {
  const text = `name: ends\ndeploy: [shop.bpmn]\nsteps:\n  - start: { process: shop }\n  - expect: { status: ${status} }`;

  expect(JSON.stringify(parseScenario(text))).toContain(`"status":"${status}"`);
});
