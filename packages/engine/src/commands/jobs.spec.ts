import { MemoryHost } from '@millrace/testing';
import { describe, expect, it } from 'vitest';
import * as draw from '../spec-support/diagram.ts';
import { job, on, tag } from '../spec-support/diagram.ts';
import { engineFor, inLine } from '../spec-support/engine.ts';

const retrying = (policy) => job('charge', { extensions: tag('millrace:retry', policy) });

async function attemptsOf(policy, error = new Error('Down')) {
  const engine = await engineFor(inLine(retrying(policy)));
  const from = engine.now.getTime();
  const attempts = [];
  await engine.work({
    charge: ({ attempt, operationKey }) => {
      attempts.push({ attempt, operationKey, at: engine.now.getTime() - from });
      throw error;
    },
  });
  const instance = await engine.start('main');
  await engine.advance('P1D');
  return { attempts, instance, engine };
}

describe('a failing job', () => {
  it('backs off up to the longest interval, keeps its operation key, and then parks', async () => {
    const { attempts, instance } = await attemptsOf({ maxAttempts: 5, maxInterval: '5s', jitter: 'none' });
    expect(attempts.map(({ at }) => at)).toEqual([0, 1000, 3000, 7000, 12_000]);
    expect(new Set(attempts.map(({ operationKey }) => operationKey)).size).toBe(1);
    expect(instance.incidents).toEqual([{ elementId: 'charge', message: '"charge" failed 5 times: Down' }]);
  });

  it('jitters within the interval, in the same way on every run', async () => {
    const policy = { maxAttempts: 9, initialInterval: '10s', coefficient: 1 };
    const { attempts } = await attemptsOf(policy);
    const waits = attempts.slice(1).map(({ at }, index) => at - attempts[index].at);
    expect(new Set(waits).size).toBe(8);
    expect(Math.max(...waits)).toBeLessThanOrEqual(10_000);
    expect((await attemptsOf(policy)).attempts).toEqual(attempts);
  });

  it('parks at once for an error type that is not retryable', async () => {
    expect((await attemptsOf({ nonRetryable: 'RangeError, TypeError' }, new TypeError('Bad'))).attempts).toHaveLength(
      1,
    );
  });

  it('gets all its attempts again from a retry, and counts on', async () => {
    const { attempts, instance, engine } = await attemptsOf({ maxAttempts: 2 });
    await instance.resolve('charge');
    await engine.advance('P1D');
    expect(attempts.map(({ attempt }) => attempt)).toEqual([1, 2, 3, 4]);
  });
});

describe('a lost lease', () => {
  const attempt = { attempt: 1, worker: 'w', leasedAt: 0 };

  function afterLostLease(maxAttempts) {
    const host = new MemoryHost();
    host.deploy([{ name: 'a', content: draw.definitions(draw.processOf('main', inLine(retrying({ maxAttempts })))) }]);
    const instance = host.start('main');
    host.send(instance, { type: 'FailJob', serial: 1, attempt, failure: { message: 'No answer', timeout: 'lease' } });
    return { host, instance };
  }

  it('uses an attempt, and the job is on offer again at once', () => {
    expect(afterLostLease(2).host.waits('job', 'timer')).toMatchObject([{ wait: { status: 'ready', attempt: 2 } }]);
  });

  it('parks the last attempt, until its late result arrives, which counts once', () => {
    const { host, instance } = afterLostLease(1);
    expect(host.waits('incident')).toHaveLength(1);
    const late = { type: 'CompleteJob', serial: 1, attempt, variables: {} };
    host.send(instance, late);
    expect(instance.state.status).toBe('completed');
    expect(() => host.send(instance, late)).toThrow('no longer open');
  });
});

describe('operation keys', () => {
  async function jobsOf(content, workflowId) {
    const engine = await engineFor(content);
    const jobs = [];
    await engine.work({ work: (one) => void jobs.push(one) });
    await engine.start('main', {}, { workflowId });
    return jobs;
  }

  it('differ between iterations, listeners and workflows, and depend on nothing else', async () => {
    const busy = job('x', { type: 'work', each: { count: '2' }, before: ['work'], after: ['work'] });
    const keysOf = async (...given) => (await jobsOf(...given)).map(({ operationKey }) => operationKey);
    const keys = await keysOf(inLine(busy), 'a');
    expect(new Set([...keys, ...(await keysOf(inLine(busy), 'b'))]).size).toBe(12);
    expect(await keysOf(inLine(draw.script('before', 'a', '1'), busy), 'a')).toEqual(keys);
  });

  it('tell a handler which operation it undoes', async () => {
    const content = inLine(job('x', { type: 'work', each: { count: '2' } }), draw.throwing('undo', on.compensation()));
    const [first, second, ...handlers] = await jobsOf(content + draw.undoneBy('x', job('y', { type: 'work' })), 'a');
    expect(handlers.map(({ compensates }) => compensates)).toEqual([second.operationKey, first.operationKey]);
  });

  it('stay the same for a handler that is interrupted and runs again', async () => {
    const again = draw.eventSubProcess(
      'again',
      on.signal('again'),
      true,
      draw.throwing('undoAgain', on.compensation()),
    );
    const engine = await engineFor(
      inLine(draw.element('task', 'x'), draw.throwing('undo', on.compensation())) +
        draw.undoneBy('x', job('y')) +
        again,
    );
    const instance = await engine.start('main');
    await engine.broadcast('again');
    const [first, second] = instance.history.filter(({ type }) => type === 'JobCreated');
    expect(second).toMatchObject({ serial: first.serial + 1, operationKey: first.operationKey });
  });
});
