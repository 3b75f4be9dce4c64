import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  boundary,
  call,
  catching,
  definitions,
  element,
  end,
  flows,
  gateway,
  job,
  on,
  processOf,
} from '@millrace/engine/diagrams';
import { script, sequence, start, tag, throwing, undoneBy } from '@millrace/engine/diagrams';
import { runScenarioFiles } from '@millrace/testing/node';
import { expect, it } from 'vitest';
import { isoDuration } from '../durations.ts';
import { diagram, Trial, type Contents } from '../trial.fixture.ts';

/** As `millrace test` does it in an unpacked project. Gives what the scenario's failure is about. */
async function failureOn(contents: Contents, scenario: string): Promise<string | undefined> {
  const folder = mkdtempSync(join(tmpdir(), 'millrace-run-'));
  try {
    for (const [name, content] of Object.entries({ ...contents, 'run.yaml': scenario }))
      writeFileSync(join(folder, name), content);
    const [result] = (await runScenarioFiles([folder])).scenarios;
    expect(result?.warnings).toEqual([]);
    return result?.failure && (result.failure.differences[0]?.what ?? result.failure.message);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function changed(contents: Contents, from: string, to: string): Contents {
  expect(Object.values(contents).join('')).toContain(from);
  return Object.fromEntries(Object.entries(contents).map(([name, content]) => [name, content.replaceAll(from, to)]));
}

function example(name: string): Contents {
  const folder = new URL(`../../../../../../../processes/${name}/`, import.meta.url);
  const names = readdirSync(folder).filter((file) => /\.(?:bpmn|dmn|form)$/.test(file));
  return Object.fromEntries(names.map((file) => [file, readFileSync(new URL(file, folder), 'utf8')]));
}

const skipTo = (trial: Trial, elementId: string): Promise<unknown> =>
  trial.make({ kind: 'advance', duration: isoDuration(trial.offer('timer', elementId).dueAt - trial.snapshot.now) });

it('saves a run through a form and a decision, with the files that it needs', async () => {
  const files = { ...example('expense-approval'), 'other one.bpmn': definitions(processOf('other', start('start'))) };
  const trial = await Trial.of(files);
  await trial.make({
    kind: 'start',
    process: 'expense-approval',
    by: 'requester',
    variables: { amount: 400, hasReceipt: true },
  });
  expect(trial.offer('task', 'review-claim').form.isGenerated).toBe(false);
  await trial.complete('review-claim', { approved: true });
  await trial.complete('pay-claim');
  const scenario = await trial.saved();

  expect(scenario).not.toContain('other one');
  expect(await failureOn(files, scenario)).toBeUndefined();
  expect(await failureOn(changed(files, 'candidateGroups="', 'candidateGroups="senior-'), scenario)).toMatch(/No task/);
});

it('saves parallel instances of one step, done in any order', async () => {
  const each = { of: 'items', into: 'prices', element: 'price' };
  const files = diagram(
    sequence(start('start'), job('price', { each, inputs: { quantity: 'item.count * 2' } }), end('end')),
  );
  const trial = await Trial.of(files);
  await trial.start({ items: [{ count: 1 }, { count: 1 }, { count: 3 }] });
  await trial.complete('price', { price: 30 }, 2);
  await trial.complete('price', { price: 20 }, 1);
  const { instances } = await trial.complete('price', { price: 10 });
  const scenario = await trial.saved();

  expect(instances[0]?.variables.prices).toEqual([10, 20, 30]);
  expect(scenario).toContain('complete: { element: price, where: { item: { count: 3 } }');
  expect(scenario).toContain('complete: { element: price, where: { loopCounter: 2 }');
  expect(await failureOn(files, scenario)).toBeUndefined();
  expect(await failureOn(changed(files, 'count * 2', 'count * 3'), scenario)).toBe('sees.price.quantity');
  expect(await failureOn(changed(files, '<multiInstanceLoopCharacteristics', '$& isSequential="true"'), scenario)).toBe(
    'active',
  );
});

it('saves the later of two tokens that nothing tells apart', async () => {
  const files = diagram(
    [start('start'), gateway('parallel', 'fork'), catching('wait', on.timer('PT1H')), job('twin')].join('') +
      boundary('late', 'twin', on.timer('PT2H')) +
      flows('start fork twin', 'fork wait twin'),
  );
  const trial = await Trial.of(files);
  await trial.start();
  await skipTo(trial, 'wait');
  await trial.complete('twin', {}, 1);
  await trial.make({ kind: 'advance', duration: 'PT1H' });
  const scenario = await trial.saved();

  expect(await failureOn(files, scenario)).toBeUndefined();
  expect(await failureOn(files, scenario.replace('twin, nth: 2', 'twin'))).toBe('status');
});

it('saves a timer and a compensation, so that a shorter or longer timer, or another order, fails', async () => {
  const saga = (...steps: string[]): Contents =>
    diagram(
      sequence(start('start'), ...steps.map((id) => script(id, id, '1')), element('userTask', 'confirm')) +
        sequence(boundary('late', 'confirm', on.timer('P2D')), throwing('undo', on.compensation()), end('end')) +
        steps.map((id) => undoneBy(id, script(`un${id}`, id, '0'))).join(''),
    );
  const files = saga('hotel', 'flight');
  const trial = await Trial.of(files);
  await trial.start();
  await skipTo(trial, 'late');
  const scenario = await trial.saved();

  expect(await failureOn(files, scenario)).toBeUndefined();
  expect(await failureOn(changed(files, 'P2D', 'P1D'), scenario)).toBe('completed.late');
  expect(await failureOn(changed(files, 'P2D', 'P3D'), scenario)).toBe('status');
  expect(await failureOn(saga('flight', 'hotel'), scenario)).toBe('order');
});

it('saves retries, incidents and errors in called processes', async () => {
  const retry = { extensions: tag('millrace:retry', { maxAttempts: 3 }) };
  const files = {
    ...diagram(sequence(start('start'), call('call', 'child', { each: { of: 'items' } }), end('end'))),
    'child (v2).bpmn': definitions(
      processOf(
        'child',
        sequence(start('begin'), job('send', retry)) + boundary('refused', 'send', on.error('Refused')),
      ),
    ),
  };
  const trial = await Trial.of(files);
  await trial.start({ items: ['a', 'b'] });
  await trial.make({ kind: 'fail', ...trial.offer('job', 'send', 1).choice, message: 'busy', retryable: true });
  await skipTo(trial, 'send');
  expect(trial.offer('job', 'send', 1).attempt).toBe(2);
  await trial.make({ kind: 'fail', ...trial.offer('job', 'send', 0).choice, message: 'down' });
  await trial.make({ kind: 'fail', ...trial.offer('job', 'send', 0).choice, message: 'down' });
  const { nth } = trial.offer('incident', 'send', 1);
  await trial.make({ kind: 'resolve', element: 'send', nth, action: 'throw', code: 'Refused', variables: {} });
  const { instances } = await trial.make({
    kind: 'resolve',
    element: 'send',
    action: 'complete',
    variables: { sent: true },
  });
  const scenario = await trial.saved();

  expect(instances.map(({ status, variables }) => [status, variables.sent])).toEqual([
    ['completed', true],
    ['completed', true],
    ['completed', undefined],
  ]);
  expect(await failureOn(files, scenario)).toBeUndefined();
  expect(await failureOn(changed(files, 'maxAttempts="3"', 'maxAttempts="1"'), scenario)).toMatch(/not on offer/);
});

it('saves messages, signals, changed variables and a cancel, with values that the engine makes up', async () => {
  const waits = [
    catching('paid', on.message('paid')),
    catching('opened', on.signal('open')),
    catching('ready', on.condition('n > 1')),
  ];
  const files = diagram(
    sequence(start('start'), script('stamp', 'ticket', '[uuid(), string(now())]'), ...waits, job('last')),
  );
  const trial = await Trial.of(files);
  await trial.start({ key: 7, n: 0 });
  const { message, correlationKey: key } = trial.offer('message', 'paid');
  await trial.make({ kind: 'publish', message, key, ttl: 'PT0S', variables: { note: 'yes: "no"' } });
  await trial.make({ kind: 'broadcast', signal: trial.offer('signal', 'opened').signal, variables: {} });
  await trial.make({ kind: 'set', ...trial.offer('condition', 'ready').target, variables: { n: 2 } });
  await trial.make({ kind: 'cancel' });
  const scenario = await trial.saved();

  expect(scenario).toContain('status: canceled');
  expect(await failureOn(files, scenario)).toBeUndefined();
  expect(await failureOn(changed(files, '=key', '=n'), scenario)).toBe('active');
});
