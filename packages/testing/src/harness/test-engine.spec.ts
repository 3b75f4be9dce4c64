import { BpmnError, JobFailure } from '@millrace/sdk';
import { describe, expect, it, vi } from 'vitest';
import { ExpectationError, TestEngine } from '../index.ts';
import { ORDER } from '../spec-support/order.ts';

async function place(handler, options) {
  const engine = new TestEngine(options);
  await engine.deploy([{ name: 'order.bpmn', content: ORDER }]);
  if (handler) await engine.work({ 'charge-card': (job) => handler(job, engine) });
  return { engine, order: await engine.start('order', { total: 40 }, { workflowId: 'order-981' }) };
}

const throwing = (error) => () => Promise.reject(error);
const lastFailure = (order) => order.history.findLast(({ type }) => type === 'JobFailed');

describe('handlers', () => {
  it('get the job that the SDK would give them, and their result is recorded as JSON', async () => {
    const charge = vi.fn(async () => ({ at: new Date(0), note: undefined }));
    const { order } = await place(charge);

    expect(charge.mock.calls[0][0]).toMatchObject({
      type: 'charge-card',
      attempt: 1,
      operationKey: expect.stringMatching(/^[\da-f]{32}$/),
      workflowId: 'order-981',
      workflowType: 'order',
      elementId: 'charge',
      variables: { total: 40 },
      headers: { currency: 'EUR' },
      checkpoint: null,
      compensates: null,
    });
    expect(order.variables).toEqual({ total: 40, at: '1970-01-01T00:00:00.000Z' });
    expect(order.path).toEqual(['placed', 'charge', 'pack']);
  });

  it("throw the SDK's BpmnError into the diagram", async () => {
    const { order } = await place(throwing(new BpmnError('Declined', { variables: { why: 'expired' } })));
    order.expect({ status: 'completed', completed: { declined: 1 }, variables: { why: 'expired' } });
  });

  it('are tried again on the virtual clock, and find their checkpoint', async () => {
    const { engine, order } = await place(async ({ checkpoint, saveCheckpoint }, { now }) => {
      if (checkpoint) return { ...checkpoint, at: now };
      await saveCheckpoint({ page: 3 });
      throw new Error('Down');
    });
    await engine.advance('999ms');
    order.expect({ active: ['charge'], incidents: [] });
    await engine.advance('2h');
    order.expect({ completed: { late: 1 }, variables: { page: 3, at: '2030-01-01T00:00:01.000Z' } });
    expect(engine.now.toISOString()).toBe('2030-01-01T02:00:00.999Z');
  });

  it("park the instance at once with the SDK's JobFailure, and can be replaced before the retry", async () => {
    const { engine, order } = await place(throwing(new JobFailure('No such card', { retryable: false })));
    order.expect({ incidents: ['charge'] });
    await engine.work({ 'charge-card': () => ({ receipt: 'r1' }) });
    await order.resolve('charge');
    order.expect({ active: ['pack'], variables: { receipt: 'r1' } });
  });

  it.each([
    [[1], 'must be an object of variables'],
    [{ sum: Number.NaN }, 'result.sum is NaN'],
    [{ ids: [2 ** 60] }, 'result.ids[0] is'],
    [{ seen: new Set([1]) }, 'of the type Set'],
    [{ id: 1n }, 'of the type BigInt'],
  ])('fail the attempt with the result %o', async (result, words) => {
    const { order } = await place(() => result);
    expect(lastFailure(order)).toMatchObject({ errorType: 'InvalidResult', message: expect.stringContaining(words) });
  });

  it('may throw what is no error', async () => {
    expect(lastFailure((await place(throwing({ status: 503 }))).order).message).toBe('{"status":503}');
  });

  it("cannot change the instance's variables by changing their own", async () => {
    const { order } = await place();
    await order.set({ lines: [1] });
    order.variables.lines.push(2);
    expect(order.variables.lines).toEqual([1]);
    const other = await place(({ variables }) => void (variables.total = 0));
    expect(other.order.variables.total).toBe(40);
  });

  it('may call the engine, and hear if that interrupts their own step', async () => {
    const handler = vi.fn(async (_, engine) => {
      await engine.publish({ name: 'stop', correlationKey: 40 });
      return { receipt: 'r1' };
    });
    const { order } = await place(handler);
    order.expect({ completed: { stopped: 1 }, absent: ['receipt'] });
    expect(handler.mock.calls.map(([{ signal }]) => signal.aborted)).toEqual([true]);
  });
});

describe('a job without a handler', () => {
  it('waits, to be completed, failed or thrown from by the test', async () => {
    const { engine, order } = await place();
    const other = await engine.start('order', { total: 5 });
    await other.fail('charge', 'Down');
    await order.complete('charge', { receipt: 'r1' }, { where: { total: 40 } });
    await other.resolve('charge');
    await other.throw('charge', 'Declined');
    await order.complete('pack');
    expect(engine.instances('order').map(({ path }) => path.at(-1))).toEqual(['packed', 'declined']);
  });
});

describe('an expectation that does not hold', () => {
  it('gives expected against actual, the path taken and what a handler threw', async () => {
    const { order } = await place(throwing(new TypeError('payments is not defined')));
    const message = [
      'The expectation does not hold.',
      '  status',
      '    expected: completed',
      '    actual:   running',
      '  variables.receipt',
      '    expected: null',
      '    actual:   absent',
      'Path of "order" (running): placed → charge',
      '  waiting at: charge',
      '  failed attempt at charge: payments is not defined',
    ].join('\n');
    expect(() => order.expect({ status: 'completed', variables: { receipt: null } })).toThrow(
      new ExpectationError(message),
    );
  });
});

it.each([
  ['a check', ({ order }) => order.expect({ activ: [] }), '"activ" is not known here'],
  ['no check', ({ order }) => order.expect({}), 'checks nothing'],
  ['an element that is counted', ({ order }) => order.expect({ completed: { chrage: 0 } }), 'no "chrage"'],
  ['a process that is counted', ({ order }) => order.expect({ instances: { odrer: 0 } }), 'no "odrer"'],
  ['an element to complete', ({ order }) => order.complete('pack'), /no open job or task[^]*placed → charge/],
  ['a resolution', ({ order }) => order.resolve('charge'), 'no open incident'],
  ['a process to start', ({ engine }) => engine.start('odrer'), 'No process "odrer"'],
  ['a field of a message', ({ engine }) => engine.publish({ name: 'stop', key: '40' }), '"key" is not known'],
  ['a duration', ({ engine }) => engine.advance('soon'), 'soon'],
  ['a handler', ({ engine }) => engine.work({ 'charge-card': { receipt: 'r1' } }), 'must be a function'],
  ['a limit', () => new TestEngine({ limits: { steps: 1 } }), '"steps" is not known'],
  ['a diagram', ({ engine }) => engine.deploy([{ name: 'bad.bpmn', content: '<a' }]), 'bad.bpmn:1'],
])('a mistake in %s is named', async (_, act, words) => {
  const scene = await place();
  await expect((async () => act(scene))()).rejects.toThrow(words);
});
