import { describe, expect, it } from 'vitest';
import * as draw from '../spec-support/diagram.ts';
import { boundary, element, end, flow, job, on, script, sequence, start } from '../spec-support/diagram.ts';
import { engineFor, inLine, started } from '../spec-support/engine.ts';

const fragile = (source) => `assert(${source}, ok)`;
const task = (options) => element('task', 'x', options);
const next = element('userTask', 'next');

// Each element is called `x`, and fails until `ok` is true. After a retry, `then` waits.
const FAULTS = [
  ['an input mapping', task({ inputs: { a: fragile('1') } }), 'next'],
  ['an output mapping', task({ outputs: { a: fragile('1') } }), 'next'],
  ['the type of a start listener', task({ before: [`=${fragile('"t"')}`] }), 'x'],
  ['the type of an end listener', task({ after: [`=${fragile('"t"')}`] }), 'x'],
  ['a job type', job('x', { type: `=${fragile('"t"')}` }), 'x'],
  ['a job type that an input mapping feeds', job('x', { type: '=t', inputs: { t: 'if ok then "t" else null' } }), 'x'],
  ['a script', script('x', 'a', fragile('1')), 'next'],
  ['a timer', draw.catching('x', on.timer(`=${fragile('"PT1H"')}`)), 'x'],
  ['a correlation key', draw.catching('x', on.message('m'), { inputs: { key: 'if ok then 1 else null' } }), 'x'],
  ['a condition', draw.catching('x', on.condition(fragile('true'))), 'next'],
  ['a collection', task({ each: { of: fragile('[1]') } }), 'next'],
  ['a cardinality', task({ each: { count: 'if ok then 1 else -1' } }), 'next'],
  ['a concurrency', task({ each: { count: '1', max: '=if ok then 1 else 0' } }), 'next'],
  ['an output element', task({ each: { count: '1', into: 'all', element: fragile('1') } }), 'next'],
  ['a completion condition', task({ each: { count: '1', until: fragile('true') } }), 'next'],
  ['a loop condition', task({ loop: { while: fragile('false') } }), 'next'],
  ['a called process', draw.call('x', '=if ok then "other" else "missing"'), 'next'],
  ['the elements of an ad-hoc sub-process', draw.adHoc('x', fragile('["a"]'), undefined, {}, job('a')), 'a'],
  [
    'an event sub-process',
    element('subProcess', 'x', {}, job('a'), draw.eventSubProcess('e', on.timer(`=${fragile('"P1D"')}`), true)),
    'a',
  ],
];

async function parkedAt(xml) {
  const guarded = element('subProcess', 'scope', {}, inLine(xml, next));
  const catcher = sequence(boundary('caught', 'scope', on.error('GiveUp')), element('userTask', 'mend'));
  const other = draw.processOf('other', start('otherStart'));
  const instance = await (await engineFor(sequence(start('begin'), guarded) + catcher, {}, other)).start('main');
  instance.expect({ incidents: ['x'], active: ['x'] });
  return instance;
}

describe.each(FAULTS)('an incident in %s', (_, xml, then) => {
  it('comes back if it is retried unmended, and goes once it is mended', async () => {
    const instance = await parkedAt(xml);
    await instance.resolve('x');
    instance.expect({ incidents: ['x'] });
    await instance.resolve('x', { variables: { ok: true } });
    instance.expect({ incidents: [], active: [then] });
  });

  it('can be turned into an error', async () => {
    const instance = await parkedAt(xml);
    await instance.resolve('x', { action: 'throw', code: 'GiveUp', variables: { why: 'late' } });
    instance.expect({ incidents: [], active: ['mend'], variables: { why: 'late' } });
  });

  it('can be completed by hand, with variables as the result', async () => {
    const instance = await parkedAt(xml);
    await instance.resolve('x', { action: 'complete', variables: { ok: true, byHand: 1 } });
    instance.expect({ incidents: [], active: ['next'], variables: { byHand: 1 } });
  });
});

describe('completing by hand', () => {
  it("gives a failed job's result to the output mappings, and can be compensated", async () => {
    const charge = job('charge', { outputs: { receipt: 'id' } });
    const instance = await started(
      inLine(charge, draw.throwing('undo', on.compensation())) + draw.undoneBy('charge', job('refund')),
    );
    await instance.fail('charge');
    await instance.resolve('charge', { action: 'complete', variables: { id: 'r1' } });
    instance.expect({ active: ['refund'], variables: { receipt: 'r1' }, absent: ['id'] });
  });

  it('skips only the end listener that is at fault', async () => {
    const instance = await started(inLine(task({ after: ['first', '=missing', 'third'] })));
    await instance.complete('x');
    await instance.resolve('x', { action: 'complete' });
    await instance.complete('x');
    instance.expect({ status: 'completed' });
    expect(instance.history.flatMap((event) => event.jobType ?? [])).toEqual(['first', 'third']);
  });

  it("puts the variables in an iteration's own result", async () => {
    const instance = await started(
      inLine(task({ outputs: { result: fragile('1') }, each: { count: '1', into: 'all' } })),
    );
    await instance.resolve('x', { action: 'complete', variables: { result: 7 } });
    instance.expect({ status: 'completed', variables: { all: [7] }, absent: ['result'] });
  });

  it('lets a terminate end event terminate', async () => {
    const stop = end('stop', on.terminate, { inputs: { a: fragile('1') } });
    const instance = await started(sequence(start('start'), next) + stop + flow('start', 'stop'));
    await instance.resolve('stop', { action: 'complete' });
    instance.expect({ status: 'completed', terminated: { next: 1 } });
  });

  it('ends the token of an error end event that nothing catches', async () => {
    const instance = await started(sequence(start('start'), end('broken', on.error('Broken'))));
    await instance.resolve('broken', { action: 'complete' });
    instance.expect({ status: 'completed', completed: { broken: 1 } });
  });

  it('is refused at a gateway, which would not know where to go', async () => {
    const instance = await started(
      sequence(start('start'), draw.gateway('exclusive', 'x')) + next + flow('x', 'next', 'false'),
    );
    await expect(instance.resolve('x', { action: 'complete' })).rejects.toMatchObject({ code: 'ACTION_NOT_POSSIBLE' });
  });
});

it('refuses to throw an error that nothing would catch, and keeps the incident', async () => {
  const instance = await started(inLine(job('x')));
  await instance.fail('x', 'The bank is down.');
  await expect(instance.resolve('x', { action: 'throw', code: 'Typo' })).rejects.toMatchObject({
    code: 'ERROR_NOT_CAUGHT',
  });
  expect(instance.incidents).toEqual([{ elementId: 'x', message: '"x" failed once: The bank is down.' }]);
});

it("mends the variables of a start message, whose mapping the scope's own events read", async () => {
  const first = start('ordered', on.message('ordered'), { outputs: { key: 'assert(id, id != null)' } });
  const engine = await engineFor(sequence(first, next) + draw.eventSubProcess('onStop', on.message('stop'), true));
  await engine.publish({ name: 'ordered', variables: { id: null } });
  const [instance] = engine.instances();
  await instance.resolve('main', { variables: { id: 7 } });
  await engine.publish({ name: 'stop', correlationKey: 7 });
  instance.expect({ status: 'completed', completed: { onStop: 1 }, absent: ['id'] });
});

it('gives an incident to the nearest owner', async () => {
  const owned = (group) => ({ extensions: draw.tag('millrace:owner', { group }) });
  const inside = job('inherits') + job('own', owned('cards'));
  const instance = await started(
    inLine(element('subProcess', 'scope', owned('payments'), inside)) + job('none') + flow('start', 'none'),
  );
  for (const id of ['own', 'inherits', 'none']) await instance.fail(id);
  expect(instance.history.flatMap((event) => event.owner ?? [])).toEqual(['cards', 'payments', 'operators']);
});
