import { once } from 'node:events';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Job } from './job.ts';
import { answersOf } from './worker.fixture.ts';

it.each([
  [undefined, 10_000],
  [null, 10_000],
  [6000, 2000],
  [90_000, 10_000],
])('with a heartbeat time-out of %s ms and a lease of 30 s, beats every %i ms', async (heartbeatMs, intervalMs) => {
  const setInterval = vi.spyOn(globalThis, 'setInterval');
  onTestFinished(() => setInterval.mockRestore());

  await answersOf(() => undefined, { job: { heartbeatMs } });

  expect(setInterval).toHaveBeenLastCalledWith(expect.any(Function), intervalMs);
});

describe('once a heartbeat is refused', () => {
  const job = { heartbeatMs: 30 };
  const giveUp = async ({ signal }: Job) => {
    await once(signal, 'abort');
    throw new Error(`Gave up at ${signal.reason.code}`);
  };

  it("a cancelled job's failure is sent", async () => {
    const answers = await answersOf(giveUp, { job, refusal: () => 'JOB_CANCELED' });

    expect(answers).toMatchObject([{ call: 'fail', message: 'Gave up at JOB_CANCELED' }]);
  });

  it('and so it is if a checkpoint brought the news', async () => {
    const answers = await answersOf(({ saveCheckpoint }) => saveCheckpoint(1), { refusal: () => 'JOB_CANCELED' });

    expect(answers).toMatchObject([{ call: 'fail', message: 'Stop.' }]);
  });

  it('the failure of a job that is gone is not', async () => {
    expect(await answersOf(giveUp, { job, refusal: () => 'JOB_GONE' })).toEqual([]);
  });

  it("a cancelled job's heartbeats go on until its result is sent", async () => {
    let heard = 0;
    const finish = async ({ signal }: Job) => {
      await expect.poll(() => heard, { timeout: 30_000 }).toBeGreaterThan(2);
      return { wasAborted: signal.aborted };
    };

    const answers = await answersOf(finish, { job, refusal: (count) => ((heard = count), 'JOB_CANCELED') });

    expect(answers).toMatchObject([{ call: 'complete', variables: { wasAborted: true } }]);
  });
});
