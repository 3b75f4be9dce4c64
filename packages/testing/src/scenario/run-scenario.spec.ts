import { expect, it, vi } from 'vitest';
import { memoryScenarioHost, parseScenario, runScenario } from '../index.ts';
import { ORDER } from '../spec-support/order.ts';

const START = 'start: { process: order, variables: { total: 40, lines: [{ n: 1 }] } }';
const run = (text, options) =>
  runScenario(parseScenario(`deploy: [order.bpmn]\n${text}`), {
    load: (name) => ({ name, content: ORDER }),
    ...options,
  });
const after = (step, options) => run(`steps:\n  - ${START}\n  - complete: { element: charge }\n  - ${step}`, options);

it.each([
  ['status: completed', 'status', 'completed', 'running'],
  ['active: [pack, pack]', 'active', '[pack, pack]', '[pack]'],
  ['completed: { charge: 2 }', 'completed.charge', '2', '1'],
  ['terminated: { charge: 1 }', 'terminated.charge', '1', '0'],
  ['order: [charge, placed]', 'order', '[charge, placed]', '[placed, charge]'],
  ['order: [charge, pack]', 'order', '[charge, pack]', '[charge]'],
  ['variables: { total: "40" }', 'variables.total', '"40"', '40'],
  ['variables: { lines: [{}] }', 'variables.lines', '[{}]', '[{"n":1}]'],
  ['variables: { constructor: null }', 'variables.constructor', 'null', 'absent'],
  ['absent: [total]', 'variables.total', 'absent', '40'],
  ['sees: { element: pack, variables: { total: 1 } }', 'sees.pack.total', '1', '40'],
  ['sees: { element: charge }', 'sees', 'an open job or task of "charge"', 'none'],
  ['incidents: [pack]', 'incidents', '[pack]', '[]'],
  ['instances: { order: 2 }', 'instances.order', '2', '1'],
])('fails on { %s }', async (check, what, expected, actual) => {
  const { failure } = await after(`expect: { ${check} }`);
  expect(failure).toMatchObject({ step: { number: 3 }, line: 5, differences: [{ what, expected, actual }] });
  expect(failure.trails).toMatchObject([{ path: ['placed', 'charge', 'pack'], active: ['pack'] }]);
});

it.each([
  ['complete: { element: charge }', '"charge" has no open job or task.'],
  ['complete: { element: pack, where: { total: 1 } }', 'Those that are open see [{"total":40}]'],
  ['fail: { element: pack }', 'can only be completed'],
  ['resolve: { element: pack }', 'no open incident'],
  ['terminate: { process: order, nth: 2 }', 'only 1 so far'],
  ['start: { process: odrer }', 'No process "odrer"'],
])('fails if %s finds nothing to act on', async (step, words) => {
  expect((await after(step)).failure.message).toContain(words);
});

it('warns of an id that is counted but does not exist', async () => {
  const outcome = await after('expect: { completed: { chrage: 0 }, instances: { charge: 0 } }');
  expect(outcome.failure).toBeUndefined();
  expect(outcome.warnings.map(({ line, message }) => `${line} ${message.split('"')[1]}`)).toEqual([
    '5 chrage',
    '5 charge',
  ]);
});

it('fails if a deployment that should be refused is accepted', async () => {
  const { failure } = await run('rejected: { element: charge }');
  expect(failure.differences).toMatchObject([{ actual: 'The deployment was accepted.' }]);
});

it('closes its host, even after a failure', async () => {
  const close = vi.fn(async () => {});
  await after('resolve: { element: pack }', { openHost: (options) => ({ ...memoryScenarioHost(options), close }) });
  expect(close).toHaveBeenCalledOnce();
});
