import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { gatherer } from './together.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

const turn = () => new Promise(setImmediate);

async function busyGatherer() {
  const calls: { items: number[]; answer(): void }[] = [];
  const gather = gatherer<number>((items) => new Promise((answer) => calls.push({ items, answer })), 1);
  gather(0);
  await turn();
  for (const item of [1, 2]) {
    gather(item);
    await turn();
  }
  const sent = () => calls.map(({ items }) => items);
  expect(sent()).toEqual([[0]]);
  return { calls, gather, sent };
}

it('sends at once when idle, and what came meanwhile as soon as that is answered', async () => {
  const { calls, sent } = await busyGatherer();
  calls[0].answer();
  await turn();
  await turn();
  expect(sent()).toEqual([[0], [1, 2]]);
});

it('holds nothing for long behind a call that hangs', async () => {
  const { sent } = await busyGatherer();
  vi.advanceTimersByTime(50);
  expect(sent()).toEqual([[0], [1, 2]]);
});

it('does not hold a full call', async () => {
  const { gather, sent } = await busyGatherer();
  for (let item = 3; item <= 250; item++) gather(item);
  await turn();
  expect(sent().map(({ length }) => length)).toEqual([1, 250]);
});
