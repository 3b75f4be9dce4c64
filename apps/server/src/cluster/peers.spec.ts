import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { Chores } from './chores.ts';
import { parseHint, payloadsOf } from './hint.ts';
import { Peers, SILENCE_MS, TURN_MS } from './peers.ts';

beforeEach(() => void vi.useFakeTimers({ toFake: ['performance', 'setTimeout', 'clearTimeout'] }));
afterEach(() => void vi.useRealTimers());

class OwnClock extends Clock {
  isStopped = false;
  now = () => performance.now();
  sync = () => Promise.resolve();
}

function nodesThatKnowEachOther(count: number, clock = new OwnClock(), shutdown = new Shutdown()) {
  const nodes = Array.from({ length: count }, () => new Peers(clock, shutdown));
  const speak = () => {
    for (const node of nodes) for (const other of nodes) if (other !== node) node.hear(other.ownId, 'working');
  };
  speak();
  return { nodes, speak };
}

it('gives each piece of work to one node at a time, and to each in turn', () => {
  const { nodes, speak } = nodesThatKnowEachOther(3);
  const turns = [0, 1, 2].map(() => {
    vi.advanceTimersByTime(TURN_MS);
    speak();
    return nodes.filter((node) => node.hasTurn('lane'));
  });
  expect(turns.map((some) => some.length)).toEqual([1, 1, 1]);
  expect(new Set(turns.flat()).size).toBe(3);
  expect(new Set(nodes.map((node) => node.share().index))).toEqual(new Set([0, 1, 2]));
});

it('leaves no share to a node that rests, has gone or is silent', () => {
  const [node, resting, gone] = nodesThatKnowEachOther(4).nodes;
  node.hear(resting.ownId, 'resting');
  node.hear(gone.ownId, 'gone');
  expect(node.share().count).toBe(2);

  vi.advanceTimersByTime(SILENCE_MS);
  node.hear(resting.ownId, 'resting');
  vi.advanceTimersByTime(1);
  expect(node.share()).toEqual({ index: 0, count: 1 });
  expect(node.isAlone).toBe(false);
});

it('rests while it does not look for what is due, and once it is stopping', () => {
  const shutdown = new Shutdown();
  const node = new Peers(new OwnClock(), shutdown);
  vi.advanceTimersByTime(SILENCE_MS + 1);
  expect(node.ownPresence).toBe('resting');
  node.noteWork();
  expect(node.ownPresence).toBe('working');
  shutdown.begin();
  expect(node.ownPresence).toBe('resting');
});

it('shares nothing on a test clock', () => {
  const { nodes } = nodesThatKnowEachOther(2, Object.assign(new OwnClock(), { isStopped: true }));
  expect(nodes.map((node) => node.hasTurn('lane'))).toEqual([true, true]);
});

it('does a chore on every node as it starts, and then on one a period', async () => {
  const shutdown = new Shutdown();
  const { nodes, speak } = nodesThatKnowEachOther(3, new OwnClock(), shutdown);
  const doneBy: Peers[] = [];
  for (const node of nodes) new Chores(node, shutdown).every('Tidying', 1000, async () => doneBy.push(node));
  await vi.advanceTimersByTimeAsync(500);
  expect(doneBy.splice(0)).toHaveLength(3);

  for (let period = 0; period < 6; period++) {
    speak();
    await vi.advanceTimersByTimeAsync(1000);
  }
  shutdown.begin();
  expect(nodes.map((node) => doneBy.filter((one) => one === node).length)).toEqual([2, 2, 2]);
});

it('splits tidings into payloads that PostgreSQL takes, and passes over what is no hint', () => {
  const closed = Array.from({ length: 300 }, (_, index) => `${index} ${'é'.repeat(250)}`);
  const jobs = [...Array(64).keys()];
  const payloads = payloadsOf({ from: crypto.randomUUID(), presence: 'working' }, { jobs, closed, dueAt: 2 ** 44 });
  expect(Math.max(...payloads.map((payload) => Buffer.byteLength(payload)))).toBeLessThan(8000);
  expect(payloads.flatMap((payload) => parseHint(payload)?.closed)).toEqual(closed);
  expect(parseHint(payloads[0])).toMatchObject({ jobs, dueAt: 2 ** 44 });
  for (const other of ['', 'null', '{"format":2,"from":"a"}']) expect(parseHint(other)).toBeUndefined();
});
