import { describe, expect, it } from 'vitest';
import { ENGINE } from './orders.ts';
import { itemOf, WriteQueue } from './write-queue.ts';

const entry = (order, by = 'someone') => ({ item: itemOf({ by, order } as never), resolve() {}, reject() {} });
const start = (workflowId, by?) => entry({ kind: 'start', workflowId }, by);
const command = (instanceKey) => entry({ kind: 'command', to: { instanceKey } });
const subjects = (entries) => entries.map(({ item }) => item.subject);

function queueOf({ starts = 0, others = 0, isBehind = false }) {
  const queue = new WriteQueue(2, () => isBehind);
  for (let index = 0; index < starts; index++) queue.push(start(`start ${index}`));
  for (let index = 0; index < others; index++) queue.push(command(`other ${index}`));
  return queue;
}

describe('a batch', () => {
  it.each([
    [{ starts: 1000 }, 500, 0],
    [{ starts: 1000, others: 160 }, 340, 160],
    [{ starts: 1000, others: 1000 }, 8, 492],
    [{ starts: 1000, others: 160, isBehind: true }, 20, 160],
    [{ starts: 1000, isBehind: true }, 8, 0],
  ])('of %j takes %i starts and %i others', (waiting, starts, others) => {
    const kinds = subjects(queueOf(waiting).take()).map((subject) => subject.split(' ')[0]);
    expect(kinds).toEqual([...Array(starts).fill('start'), ...Array(others).fill('other')]);
  });

  it('counts the start of a called process as work that has begun', () => {
    const queue = queueOf({ isBehind: true });
    for (let index = 0; index < 100; index++) queue.push(start(`child ${index}`, ENGINE));
    expect(queue.take()).toHaveLength(100);
  });
});

describe('a second batch', () => {
  it('begins only for many, and no third does', () => {
    expect([0, 1, 2].map((atWork) => queueOf({ others: 3 }).isReady(atWork))).toEqual([true, false, false]);
    expect([0, 1, 2].map((atWork) => queueOf({ others: 99 }).isReady(atWork))).toEqual([true, true, false]);
  });

  it('does not begin for polls, and what must wait for the first', () => {
    const queue = queueOf({});
    queue.push(command('wide'));
    queue.take();
    for (let index = 0; index < 99; index++) {
      queue.push(command('wide'));
      queue.push({ item: {}, resolve() {}, reject() {} });
    }
    expect(queue.isReady(1)).toBe(false);
  });

  it('leaves what is for the instances of the first, which keeps its order', () => {
    const queue = queueOf({});
    const [first, second, other] = [command('1'), command('1'), command('2')];
    queue.push(first);
    const taken = queue.take();
    queue.push(second);
    queue.push(other);
    expect(subjects(queue.take())).toEqual(['2']);
    queue.finish(taken, [first]);
    const next = queue.take();
    expect([next.indexOf(first), next.indexOf(second)]).toEqual([0, 1]);
  });
});
