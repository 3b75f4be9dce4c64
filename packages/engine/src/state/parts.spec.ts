import { MemoryHost } from '@millrace/testing';
import { describe, expect, it } from 'vitest';
import { decide, rootVariables } from '../index.ts';
import * as draw from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { StoredInstance } from '../spec-support/stored.ts';

const attempt = { attempt: 1, worker: 'w', leasedAt: 0 };
const headBytes = (state) => JSON.stringify({ ...state, parts: {} }).length;

function startOn(content, variables, options) {
  const host = new MemoryHost(options);
  host.deploy([{ name: 'main.bpmn', content: draw.definitions(draw.processOf('main', content)) }]);
  return { host, instance: host.start('main', variables) };
}

describe('a parallel multi-instance with input and output collections', () => {
  function run(count) {
    const items = [...Array(count).keys()];
    const { host, instance } = startOn(inLine(draw.job('work', { each: { of: 'items', into: 'results' } })), { items });
    const heads = [];
    for (let serial = 1; serial <= count; serial++) {
      if (serial % 500 === 1) heads.push(headBytes(instance.state));
      host.send(instance, { type: 'CompleteJob', serial, attempt, variables: { result: serial - 1 } });
    }
    expect(rootVariables(instance.state).results).toEqual(items);
    return { largestHead: Math.max(...heads), historyBytes: instance.historyBytes };
  }

  it('of 10,000 jobs has the head of its window of 2,000, and ten times the history of 1,000', () => {
    const [small, large] = [run(1000), run(10_000)];
    expect(large.largestHead).toBeLessThan(2.1 * small.largestHead);
    expect(large.historyBytes).toBeLessThan(10.5 * small.historyBytes);
  });
});

it.each([
  ['a multi-instance', draw.job('work', { each: { of: 'items', into: 'results', max: 5 } })],
  ['a standard loop', draw.job('work', { loop: { while: 'true' } })],
])('what a step of %s reads and writes does not grow with the steps before it', (_, activity) => {
  const stored = new StoredInstance();
  const costs = [];
  const measured = (...given) => {
    stored.decide(...given);
    costs.push(stored.head.length + stored.partBytes);
    return decide(...given);
  };
  const items = Array.from({ length: 3000 }, (_, at) => 1000 + at);
  const { host, instance } = startOn(
    inLine(activity) + draw.undoneBy('work', draw.job('undo')),
    { items },
    { decide: measured },
  );
  for (let serial = 1; serial <= 1000; serial++) {
    host.send(instance, { type: 'CompleteJob', serial, attempt, variables: { result: 'done' } });
  }
  // Numbers get a digit longer, and that is all.
  expect(costs[1000]).toBeLessThan(costs[100] * 1.05);
});
