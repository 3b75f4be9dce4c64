import { MemoryHost } from '@millrace/testing';
import { describe, expect, it } from 'vitest';
import { rootVariables } from '../index.ts';
import * as draw from '../spec-support/diagram.ts';
import { element, flow, job, on, script, sequence, start } from '../spec-support/diagram.ts';
import { engineFor, inLine, started } from '../spec-support/engine.ts';

const spinning = (step) => sequence(start('start'), step) + flow('spin', 'spin');

function hostFor(content, options) {
  const host = new MemoryHost(options);
  host.deploy([{ name: 'main.bpmn', content: draw.definitions(draw.processOf('main', content)) }]);
  return host;
}

describe('an endless loop with no wait', () => {
  it('yields every 1,000 steps, parks at 200,000 events with a small head, and can be terminated', () => {
    const host = hostFor(spinning(element('task', 'spin')));
    const instance = host.start('main');

    expect(host.waits('incident')).toMatchObject([{ wait: { code: 'LIMIT_REACHED', owner: 'operators' } }]);
    expect(instance.state.events).toBeGreaterThanOrEqual(200_000);
    expect(instance.state.events).toBeLessThan(200_010);
    expect(Math.max(...instance.history.map(({ events }) => events.length))).toBeLessThan(3010);
    expect(JSON.stringify(instance.state).length).toBeLessThan(1200);

    host.send(instance, { type: 'Terminate' });
    expect(instance.state).toMatchObject({ status: 'terminated', deferred: [] });
    expect(host.waits('incident')).toEqual([]);
  });

  it.each([
    ['a standard loop', inLine(element('task', 'spin', { loop: { while: 'true' } }))],
    ['a vast cardinality', inLine(element('task', 'spin', { each: { count: '10 ** 15', into: 'all' } }))],
    [
      'tokens that multiply',
      spinning(element('task', 'spin')) + element('task', 'twin') + draw.flows('spin twin spin'),
    ],
    [
      'links',
      sequence(start('start'), draw.throwing('to', on.link('l'))) +
        draw.catching('from', on.link('l')) +
        flow('from', 'to'),
    ],
    ['a timer that is always due', spinning(draw.catching('spin', on.timer('PT0S')))],
    ['a condition that always holds', spinning(draw.catching('spin', on.condition('true')))],
    [
      'conditions that set each other off',
      inLine(job('wait')) +
        draw.boundary('up', 'wait', on.condition('flag != true'), false, { outputs: { flag: 'true' } }) +
        draw.boundary('down', 'wait', on.condition('flag = true'), false, { outputs: { flag: 'false' } }),
    ],
  ])('parks when it is made of %s', async (_, content) => {
    const instance = await started(content, {}, { limits: { historyEvents: 5000 } });
    expect(instance.incidents).toEqual([{ elementId: 'main', message: expect.stringContaining('5000 events') }]);
    await instance.terminate();
    instance.expect({ status: 'terminated', incidents: [] });
  });

  it('yields early if its steps record large values, and so parks near the limit of bytes', () => {
    const host = hostFor(spinning(script('spin', 'copy', 'text')), { limits: { historyBytes: 10_000_000 } });
    const instance = host.start('main', { text: 'x'.repeat(500_000) });
    expect(host.waits('incident')[0].wait.message).toContain('10000000 bytes of history');
    expect(instance.historyBytes).toBeLessThan(15_000_000);
  });

  it('yields early if its expressions are costly, and still gets their results', () => {
    const host = hostFor(spinning(script('spin', 'total', 'sum(for i in 1..10000 return i)')), {
      limits: { historyEvents: 100 },
    });
    const { history, state } = host.start('main');
    const rounds = history.map(({ events }) => events.filter(({ type }) => type === 'VariablesSet').length);
    expect(rounds).toEqual([10, 10, 3]);
    expect(rootVariables(state).total).toBe(50_005_000);
  });
});

describe('other limits', () => {
  it('parks an instance whose variables are too large, until they are made smaller', async () => {
    const instance = await started(inLine(job('fetch'), job('use')), {}, { limits: { variableBytes: 1000 } });
    await instance.complete('fetch', { text: 'x'.repeat(1000) });
    await instance.resolve('main');
    instance.expect({ incidents: ['main'], active: ['main'] });
    await instance.resolve('main', { variables: { text: null } });
    instance.expect({ incidents: [], active: ['use'] });
  });

  it.each(['variableBytes', 'historyBytes'])(
    'cancels and undoes an instance that is far past its %s',
    async (limit) => {
      const content = inLine(job('book'), job('fetch'), job('use')) + draw.undoneBy('book', job('undo'));
      const instance = await started(content, {}, { limits: { [limit]: 10_000 } });
      await instance.complete('book');
      await instance.complete('fetch', { text: 'x'.repeat(100_000) });
      await instance.cancel();
      await instance.complete('undo');
      instance.expect({ status: 'canceled', incidents: [] });
    },
  );

  it("counts a loop's results as variables while they are gathered", async () => {
    const engine = await engineFor(inLine(job('fetch', { each: { count: '100', into: 'all', sequential: true } })), {
      limits: { variableBytes: 1000 },
    });
    await engine.work({ fetch: () => ({ result: 'x'.repeat(400) }) });
    (await engine.start('main')).expect({ incidents: ['main'], completed: { fetch: 3 } });
  });

  it('parks an instance that has created too many jobs', async () => {
    const engine = await engineFor(spinning(job('spin')), { limits: { serials: 10 } });
    await engine.work({ spin: () => {} });
    const instance = await engine.start('main');
    instance.expect({ incidents: ['main'], completed: { spin: 10 } });
  });

  it('parks an instance that starts work faster than it ends, and loses no token', async () => {
    const tick = sequence(draw.boundary('tick', 'wait', on.timer('R5/PT1H', 'Cycle'), false), job('remind'));
    const engine = await engineFor(inLine(job('wait')) + tick, { limits: { activeElements: 4 } });
    const instance = await engine.start('main');
    await engine.advance('P1D');
    expect(instance.incidents[0].message).toContain('4 elements active at once in "main"');
    await engine.work({ remind: () => {} });
    await instance.resolve('main');
    instance.expect({ incidents: [], active: ['wait'], completed: { remind: 5 } });
  });

  it('runs nested loops as sliding windows, without one starving another', async () => {
    const inside = job('work', { each: { count: '3' } });
    const engine = await engineFor(inLine(element('subProcess', 'outer', { each: { count: '4' } }, inside)), {
      limits: { activeIterations: 2 },
    });
    const instance = await engine.start('main');
    instance.expect({ active: ['work', 'work'] });
    await engine.work({ work: () => {} });
    instance.expect({ status: 'completed', completed: { work: 12 } });
  });

  it('parks the 100th call of a process that calls itself, and terminates the whole chain', async () => {
    const engine = await engineFor(inLine(draw.call('again', 'main')));
    const first = await engine.start('main');
    expect(engine.instances()).toHaveLength(101);
    expect(engine.instances()[100].incidents[0].message).toContain('100 nested calls');
    await first.terminate();
    expect(new Set(engine.instances().map(({ status }) => status))).toEqual(new Set(['terminated']));
  });

  it('raises an incident for an expression past its budget', async () => {
    const instance = await started(
      inLine(script('x', 'a', 'for i in 1..1000 return i')),
      {},
      { limits: { expressionSteps: 100 } },
    );
    expect(instance.incidents[0].message).toContain('budget of 100 steps');
  });
});
