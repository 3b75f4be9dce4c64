import { MemoryHost } from '@millrace/testing';
import { describe, expect, it } from 'vitest';
import { decide, packHead, rootVariables, unpackHead } from '../index.ts';
import * as draw from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { StoredInstance } from '../spec-support/stored.ts';

const attempt = { attempt: 1, worker: 'w', leasedAt: 0 };
const throughJson = (value) => JSON.parse(JSON.stringify(value));
const headBytes = (state) => JSON.stringify(packHead(state)).length;

function startOn(content, variables, options) {
  const host = new MemoryHost(options);
  host.deploy([{ name: 'main.bpmn', content: draw.definitions(draw.processOf('main', content)) }]);
  return { host, instance: host.start('main', variables) };
}

describe('a packed head', () => {
  const each = inLine(draw.job('work', { each: { of: 'items' } }));

  it.each([
    ['text and fractions', (at) => (at % 2 ? `${at}` : at + 0.5)],
    ['large whole numbers', (at) => (at % 2 ? 1 : -1) * (Number.MAX_SAFE_INTEGER - at)],
    ['objects that differ in their keys', (at) => (at % 3 ? { a: at, b: [at] } : { b: null })],
    ['what looks like a column', (at) => ({ same: at, steps: [1], fields: [] })],
    ['lists of any length', (at) => Array.from({ length: at % 3 }, () => at)],
  ])('keeps %s', (_, itemAt) => {
    const { state } = startOn(each, { items: Array.from({ length: 50 }, (_, at) => itemAt(at)) }).instance;
    const packed = throughJson(packHead(state));
    expect(packed.waits).toEqual({});
    expect(JSON.stringify(unpackHead(packed))).toBe(JSON.stringify({ ...state, parts: {} }));
  });

  it('keeps a variable called __proto__ as a variable', () => {
    const { state } = startOn(each.replace('"item"', '"__proto__"'), { items: [...Array(50).keys()] }).instance;
    expect(JSON.stringify(unpackHead(throughJson(packHead(state))).activations)).toBe(
      JSON.stringify(state.activations),
    );
  });

  it('is the plain head while that is small', () => {
    const { parts: _parts, ...head } = startOn(each, { items: [1, 2] }).instance.state;
    expect(packHead(head)).toEqual(head);
  });
});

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
    expect(large.largestHead).toBeLessThan(2000 * 70);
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
