import { describe, expect, it } from 'vitest';
import { openWaits, query, DEFAULT_LIMITS } from '../index.ts';
import {
  boundary,
  call,
  catching,
  definitions,
  element,
  end,
  eventSubProcess,
  flows,
  gateway,
  job,
  on,
  processOf,
  script,
  sequence,
  start,
  undoneBy,
} from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { millrace, Stage } from '../spec-support/stage.ts';

const refused = (code: string, words = '') =>
  expect.objectContaining({ code, message: expect.stringContaining(words) });
const effect = (id: string, attributes = {}) => job(id, { extensions: millrace('effect', attributes) });
const again = (input?: string) => end('again', '', { extensions: millrace('continueAsNew', input ? { input } : {}) });

describe('cancel', () => {
  const inner = element(
    'subProcess',
    'sub',
    {},
    sequence(start('in'), job('b'), job('c')),
    undoneBy('b', job('undoB')),
  );
  const diagram = inLine(effect('a'), inner) + undoneBy('a', job('undoA')) + undoneBy('sub', job('undoSub'));

  it('stops open work, undoes what completed, also in a running sub-process, and then ends canceled', () => {
    const stage = new Stage(diagram);
    stage.do('a', 'b');
    stage.send({ type: 'Cancel' });
    stage.send({ type: 'Cancel' });
    expect([stage.ending, stage.offered]).toEqual(['running', ['undoB']]);
    stage.do('undoB', 'undoA');
    expect([stage.ending, stage.state.waits, stage.events('OwnerNotified')]).toEqual(['canceled', {}, []]);
  });

  it('parks at a failing handler, and terminate then ends it at once and reports what stands', () => {
    const stage = new Stage(diagram);
    stage.do('a');
    stage.send({ type: 'Cancel' });
    stage.take('undoA').fail({ retryable: false });
    expect(stage.incidents).toEqual(['JOB_FAILED']);
    stage.send({ type: 'Terminate' });
    expect(stage.ending).toBe('terminated');
    expect(stage.events('OwnerNotified')).toMatchObject([
      { owner: 'operators', effects: [{ elementId: 'a', state: 'applied' }] },
    ]);
  });

  it('parks behind an applied pivot, until a person lets it end with its effects standing', () => {
    const stage = new Stage(
      inLine(effect('charge'), effect('book', { role: 'pivot' }), job('rest')) + undoneBy('charge', job('refund')),
    );
    stage.do('charge', 'book');
    stage.send({ type: 'Cancel' });
    expect([stage.incidents, stage.offered]).toEqual([['PIVOT_APPLIED'], []]);
    stage.resolve({ action: 'complete' });
    expect(stage.ending).toBe('canceled');
    expect(stage.events('OwnerNotified')[0].effects).toHaveLength(2);
  });

  it('works past the history limit', () => {
    const loop =
      start('start') +
      job('a') +
      gateway('exclusive', 'round') +
      script('spin', 'n', '1') +
      flows('start a round spin round');
    const stage = new Stage(loop + undoneBy('a', job('undoA')), { limits: { historyEvents: 200 } });
    stage.do('a');
    expect(stage.incidents).toEqual(['LIMIT_REACHED']);
    stage.send({ type: 'Cancel' });
    stage.do('undoA');
    expect(stage.ending).toBe('canceled');
  });

  it.each(['execution', 'run'])(
    'is what the %s time-out does, even after an interrupting event sub-process',
    (kind) => {
      const interruption = eventSubProcess('late', on.timer('PT1M'), true, job('chase'));
      const stage = new Stage(diagram + interruption, { timeouts: { [kind]: '1h' } });
      stage.do('a');
      stage.advance('59m');
      expect(stage.offered).toEqual(['chase']);
      stage.advance('1m');
      stage.do('undoA');
      expect(stage.ending).toBe('timedOut');
    },
  );
});

describe('a called instance', () => {
  const child = processOf('child', inLine(job('a'), job('b')) + undoneBy('a', job('undoA')));
  const calling = (parentClose: string, more = '') =>
    new Stage(inLine(call('call', 'child', { extensions: millrace('child', { parentClose }) })) + more, {
      others: [child],
    });

  it.each([
    ['terminate', [], 'terminated'],
    ['cancel', ['undoA'], 'canceled'],
    ['detach', ['b'], 'completed'],
  ])('with parentClose %s', (policy, offered, status) => {
    const stage = calling(policy);
    stage.do('a');
    stage.send({ type: 'Terminate' });
    expect(stage.offered).toEqual(offered);
    stage.do(...offered);
    expect(stage.of('child').state.status).toBe(status);
  });

  it('that is detached parks at an error, since no caller can catch it', () => {
    const stage = calling('detach', boundary('caught', 'call', on.error()));
    stage.send({ type: 'Terminate' });
    stage.take('a').throw('Oops');
    expect(openWaits(stage.of('child').state, 'incident')).toMatchObject([{ code: 'UNCAUGHT_ERROR' }]);
  });

  it('is ended by its own error, even if it would be detached', () => {
    const stage = calling('detach', boundary('caught', 'call', on.error()));
    stage.take('a').throw('Oops');
    expect([stage.ending, stage.of('child').state.status]).toEqual(['completed', 'terminated']);
  });

  it.each([
    ['Terminate', [], true],
    ['Cancel', ['undoA'], false],
  ] as const)(
    'that is called again after a %s keeps its keys only for work that was not undone',
    (type, handlers, keeps) => {
      const stage = calling('terminate');
      const first = stage.take('a');
      first.complete();
      stage.host.send(stage.of('child'), { type });
      stage.do(...handlers);
      stage.resolve();
      expect(stage.take('a').job.operationKey === first.job.operationKey).toBe(keeps);
    },
  );
});

describe('a signal to a workflow', () => {
  const diagram = inLine(job('work'), catching('first', on.message('paid')), catching('second', on.message('paid')));

  it('is kept until it is taken, oldest first, whatever the correlation key', () => {
    const stage = new Stage(diagram, { input: { key: 'k' } });
    for (const n of [1, 2, 3]) stage.send({ type: 'Signal', name: n === 1 ? 'other' : 'paid', variables: { n } });
    expect(stage.variables).toEqual({ key: 'k' });
    stage.do('work');
    expect(stage.events('MessageReceived').map(({ variables }) => variables.n)).toEqual([2, 3]);
    expect(() => stage.send({ type: 'Signal', name: 'paid', variables: {} })).toThrow(refused('WORKFLOW_CLOSED'));
  });

  it('is refused past the limit on those that are kept', () => {
    const stage = new Stage(diagram, { limits: { keptMessages: 1 } });
    const signal = () => stage.send({ type: 'Signal', name: 'paid', variables: {} });
    signal();
    expect(signal).toThrow(refused('LIMIT_REACHED', '1 messages'));
  });
});

describe('an update', () => {
  function updatable(validate: string) {
    const stage = new Stage(inLine());
    const change = eventSubProcess('change', on.message('add'), false, script('sum', 'total', 'total + amount'));
    const update = millrace('update', { validate, result: '={ total: total, added: input.amount }' });
    const content = definitions(processOf('main', inLine(job('work')) + change)).replace(
      /<zeebe:subscription[^>]*>/,
      update,
    );
    stage.host.deploy([{ name: 'main.bpmn', content }]);
    stage.host.start('main', { total: 10 });
    return { stage, add: (amount) => stage.send({ type: 'Update', name: 'add', variables: { amount } }) };
  }

  it('answers with its result, after what it set off has run', () => {
    const { add } = updatable('=amount > 0 and total + amount < 100');
    expect([add(5), add(20)]).toEqual([
      { total: 15, added: 5 },
      { total: 35, added: 20 },
    ]);
  });

  it.each([
    ['=amount > 0', -1, 'amount > 0'],
    ['=amount > 0', 'five', 'amount > 0'],
    ['=if amount > 0 then true else "Add something"', 0, 'Add something'],
    ['=assert(true, amount > 0)', 0, 'Could not evaluate'],
  ])('that fails %s with %j leaves no trace', (validate, amount, words) => {
    const { stage, add } = updatable(validate);
    const before = stage.state.events;
    expect(() => add(amount)).toThrow(refused('UPDATE_REJECTED', words));
    expect(stage.state.events).toBe(before);
  });

  it('cannot change, by a field of its own, what `current` holds', () => {
    const { stage } = updatable('=amount <= current.total');
    const variables = { amount: 50, total: 99, current: { total: 99 } };
    expect(() => stage.send({ type: 'Update', name: 'add', variables })).toThrow(refused('UPDATE_REJECTED'));
    expect(stage.send({ type: 'Update', name: 'add', variables: { amount: 10 } })).toMatchObject({ total: 20 });
  });

  it('that nothing waits for is refused, and not kept', () => {
    const { stage } = updatable('=true');
    expect(() => stage.send({ type: 'Update', name: 'ad', variables: {} })).toThrow(
      refused('UPDATE_NOT_EXPECTED', '"add"'),
    );
  });
});

it('answers a query from the variables and the workflow, and refuses one that is not FEEL', () => {
  const { state } = new Stage(inLine(job('work')), { input: { total: 0.1 } });
  const ask = (source: string) => query(state, source, { now: 0, limits: DEFAULT_LIMITS });
  expect(ask('=[total + 0.2, workflow.active]')).toMatchObject({ result: [0.3, ['work']] });
  expect(ask('total +')).toMatchObject({ rejection: { code: 'INVALID_EXPRESSION' } });
  expect(ask('for i in 1..1000000000 return i')).toMatchObject({ rejection: { code: 'EXPRESSION_FAILED' } });
});

describe('continue-as-new', () => {
  const rounds = sequence(
    start('start'),
    catching('tick', on.message('tick')),
    job('work'),
    again('={ key: key, round: round + 1 }'),
  );

  it('starts the next run with its input, new keys, and the messages that were not taken', () => {
    const stage = new Stage(rounds, { input: { key: 'k', round: 1, old: true } });
    for (const n of [1, 2]) stage.send({ type: 'Signal', name: 'tick', variables: { n } });
    const first = stage.take('work');
    first.complete();
    expect(stage.host.instances().map(({ state }) => [state.identity.workflowId, state.status])).toEqual([
      ['w', 'continued'],
      ['w', 'running'],
    ]);
    expect(stage.variables).toEqual({ key: 'k', round: 2, n: 2 });
    expect(stage.take('work').job.operationKey).not.toBe(first.job.operationKey);
  });

  it('goes on to the latest version, even one with no plain start event', () => {
    const stage = new Stage(sequence(start('start'), job('work'), again()), { input: { kept: 1 } });
    stage.deploy(processOf('main', sequence(start('start', on.message('go')), job('newer'))));
    stage.do('work');
    expect([stage.offered, stage.variables]).toEqual([['newer'], { kept: 1 }]);
  });

  it('restarts the run time-out, but not the execution time-out', () => {
    const stage = new Stage(sequence(start('start'), catching('wait', on.timer('PT40M')), again()), {
      timeouts: { run: '1h', execution: '100m' },
    });
    stage.advance('99m');
    expect([stage.state.identity.run, stage.ending]).toEqual([3, 'running']);
    stage.advance('1m');
    expect(stage.ending).toBe('timedOut');
  });

  it('keeps its caller waiting until the last run ends', () => {
    const child =
      start('start') +
      job('work') +
      gateway('exclusive', 'more', 'done') +
      end('done') +
      again('={ round: round + 1 }');
    const ways =
      flows('start work more done') +
      '<sequenceFlow id="on" sourceRef="more" targetRef="again"><conditionExpression>=round &lt; 3</conditionExpression></sequenceFlow>';
    const stage = new Stage(inLine(call('call', 'child')), {
      input: { round: 1 },
      others: [processOf('child', child + ways)],
    });
    stage.do('work', 'work');
    expect(stage.ending).toBe('running');
    stage.do('work');
    expect([stage.ending, stage.variables]).toEqual(['completed', { round: 3 }]);
  });

  it('parks a workflow that does nothing else', () => {
    const stage = new Stage(sequence(start('start'), again()) + eventSubProcess('stop', on.signal('stop'), true));
    expect([stage.state.identity.run, stage.incidents]).toEqual([1001, ['LIMIT_REACHED']]);
  });
});
