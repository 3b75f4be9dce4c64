import { once } from 'node:events';
import type { Job, Millrace } from '@millrace/sdk';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startServer, type TestServer } from '../support/server.ts';
import { oneEffect } from './diagrams.ts';
import { eventsOf, gate, PATIENTLY, work } from './support.ts';

let server: TestServer;
let millrace: Millrace;

// On the test clock no lease runs out by itself, however busy the machine is. Heartbeats are sent in real time.
beforeAll(async () => {
  server = await startServer({ testClock: true });
  millrace = server.client();
});

afterAll(() => server.dispose());

const HEARTBEAT = '<millrace:retry initialInterval="PT0S" /><millrace:timeouts heartbeat="300ms" />';
/** So long that only the task's own time-out can make the worker send a heartbeat during a test. */
const LONG_LEASE = { leaseMs: 3_600_000 };

async function given(id: string) {
  await millrace.deploy([oneEffect(id, HEARTBEAT)]);
  await millrace.start({ workflowType: id, workflowId: id });
}

const abortOf = ({ signal }: Job) => (signal.aborted ? Promise.resolve() : once(signal, 'abort'));

it('ends an attempt whose heartbeat is late, tells its handler, and gives the next its checkpoint', async () => {
  await given('silent');
  const saved = gate();
  const attempts: Job[] = [];
  async function silent(job: Job) {
    attempts.push(job);
    if (job.attempt > 1) return { resumedAt: job.checkpoint };
    await job.saveCheckpoint(7);
    saved.open();
    await abortOf(job);
    throw job.signal.reason;
  }
  work(millrace, { silent }, { ...LONG_LEASE, concurrency: 1 });
  await saved.opened;

  // A heartbeat that lands just as the clock moves still renews the lease, so it may take another step.
  const failuresAfterStep = async () => {
    await millrace.advanceClock({ duration: '300ms' });
    return eventsOf(millrace, 'silent', 'JobFailed');
  };
  await expect.poll(failuresAfterStep, PATIENTLY).toHaveLength(1);

  expect(await millrace.result('silent')).toMatchObject({ status: 'completed', variables: { resumedAt: 7 } });
  expect(attempts[0].signal.reason.code).toBe('STALE_LEASE');
  expect(await eventsOf(millrace, 'silent', 'JobFailed')).toMatchObject([
    { attempt: 1, errorType: 'Timeout', timeout: 'heartbeat' },
  ]);
});

describe('a job that is cancelled while it runs', () => {
  it.each([
    ['returns', () => ({ receipt: 'r-1' }), 'JobCompleted', { receipt: 'r-1' }],
    ['fails', () => Promise.reject(new Error('Stopped half-way')), 'JobFailed', {}],
  ])('aborts its signal, and is refunded only once its handler %s', async (id, answer, event, refundSees) => {
    await given(id);
    const [began, aborted, mayAnswer] = [gate(), gate(), gate()];
    const jobs: Job[] = [];
    async function charge(job: Job) {
      jobs.push(job);
      began.open();
      await abortOf(job);
      aborted.open();
      await mayAnswer.opened;
      return answer();
    }
    const { troubles } = work(millrace, { [id]: charge, [`undo-${id}`]: (job) => void jobs.push(job) }, LONG_LEASE);
    await began.opened;

    await millrace.cancel(id, { reason: 'The customer rang' });
    await aborted.opened;
    await millrace.advanceClock({ duration: 'PT0S' });
    const meanwhile = { open: (await millrace.searchJobs({ workflowId: id })).items, jobs: jobs.length };
    mayAnswer.open();

    expect(meanwhile).toMatchObject({ open: [{ type: id, state: 'interrupted' }], jobs: 1 });
    expect(jobs[0].signal.reason.code).toBe('JOB_CANCELED');
    await expect.poll(async () => (await millrace.get(id)).status, PATIENTLY).toBe('canceled');
    expect(await eventsOf(millrace, id, event)).toContainEqual(expect.objectContaining({ elementId: 'step' }));
    expect(jobs[1].compensates).toBe(jobs[0].operationKey);
    expect(jobs[1].variables).toEqual(refundSees);
    expect((await millrace.get(id)).effects).toMatchObject([{ elementId: 'step', state: 'compensated' }]);
    expect(troubles).toEqual([]);
  });
});
