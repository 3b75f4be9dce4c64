import type { LeasedJob } from '@millrace/api';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { makeKey } from '../storage/keys.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Polls } from './polls.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const jobs = (...keys: string[]) => keys.map((key) => ({ key }) as LeasedJob);

/** A poll for three jobs that has come to a namespace with three partitions. */
function polling({ leaseMs = 30_000, best = [] as string[] } = {}) {
  const polls = new Polls(new Shutdown());
  const answered = vi.fn();
  polls
    .wait(
      {
        namespace: { id: 1, name: 'shop', partitions: [0, 1, 2] },
        taskQueue: 'default',
        types: ['work'],
        fetchVariables: undefined,
        worker: 'spec',
        buildId: undefined,
        max: 3,
        leaseMs,
        waitMs: 60_000,
        hangUp: new AbortController().signal,
        isRefill: false,
      },
      best,
    )
    .then(answered, answered);
  const due = [0, 1, 2].map((partition) => polls.takeDue(partition, []));
  const [poll] = due.flat()[0].polls;
  return {
    polls,
    haul: poll.haul,
    settle: (partition: number, ...keys: string[]) => polls.settle(poll, partition, jobs(...keys)),
    answerAfter: async (ms: number) => (await vi.advanceTimersByTimeAsync(ms), answered.mock.lastCall?.[0]),
  };
}

it('fills a poll from several partitions, and promises it no more than it asked for', async () => {
  const { haul, settle, answerAfter } = polling();
  haul.reserve(0, 2);
  expect([0, 1].map((partition) => haul.roomFor(partition))).toEqual([0, 1]);
  haul.reserve(1, 1);
  settle(1, 'c');
  expect(haul.roomFor(2)).toBe(0);
  expect(await answerAfter(0)).toBeUndefined();
  settle(0, 'a', 'b');
  expect(await answerAfter(0)).toEqual(jobs('c', 'a', 'b'));
});

it('takes the best jobs from the partitions that have them, and answers with them in that order', async () => {
  const best = [makeKey(5, 2), makeKey(1, 0), makeKey(6, 2)];
  const { haul, settle, answerAfter } = polling({ best });
  expect([0, 1, 2].map((partition) => haul.roomFor(partition))).toEqual([1, 0, 2]);
  haul.reserve(0, 1);
  haul.reserve(2, 2);
  settle(0, best[1]);
  settle(2, best[0], best[2]);
  expect(await answerAfter(0)).toEqual(jobs(...best));
});

it('looks further once the best jobs have gone to someone else', () => {
  const { polls, haul, settle } = polling({ best: [1, 2, 3].map((sequence) => makeKey(sequence, 0)) });
  haul.reserve(0, 1);
  settle(0, 'a');
  expect([polls.isAnyDue(1), haul.roomFor(1)]).toEqual([true, 2]);
});

it('looks further if the partition with the best jobs has stalled', async () => {
  const { polls, haul, answerAfter } = polling({ best: [makeKey(1, 0)] });
  await answerAfter(1000);
  expect([polls.isAnyDue(1), haul.roomFor(1)]).toEqual([true, 3]);
});

it('looks again in the partitions that it had no room for, if a commit fails', () => {
  const { polls, haul, settle } = polling();
  haul.reserve(0, 3);
  settle(0);
  expect([1, 2].map((partition) => polls.isAnyDue(partition))).toEqual([true, true]);
  expect(haul.roomFor(1)).toBe(3);
});

it.each([
  [30_000, 1000],
  [400, 100],
])('holds jobs with a lease of %i ms back for %i ms at most, while a partition is silent', async (leaseMs, mostMs) => {
  const { haul, settle, answerAfter } = polling({ leaseMs });
  haul.reserve(0, 1);
  settle(0, 'a');
  expect(await answerAfter(mostMs - 1)).toBeUndefined();
  expect(await answerAfter(1)).toEqual(jobs('a'));
});

it('leaves out the jobs whose lease ran out while another partition was committing', async () => {
  const { haul, settle, answerAfter } = polling({ leaseMs: 5000 });
  haul.reserve(0, 1);
  haul.reserve(1, 1);
  settle(0, 'a');
  expect(await answerAfter(6000)).toBeUndefined();
  settle(1, 'b');
  expect(await answerAfter(0)).toEqual(jobs('b'));
});

it('hands out the jobs of one partition while the others are away', async () => {
  const { polls, haul, settle, answerAfter } = polling();
  for (const partition of [1, 2]) polls.fail(partition, new Error('away'));
  haul.reserve(0, 1);
  settle(0, 'a');
  expect(await answerAfter(0)).toEqual(jobs('a'));
});

it('answers with the failure if no partition has jobs', async () => {
  const { polls, answerAfter } = polling();
  for (const partition of [0, 1, 2]) polls.fail(partition, new Error('away'));
  expect(await answerAfter(0)).toEqual(new Error('away'));
});
