import { expect, it } from 'vitest';
import { behaviours } from '../elements/index.ts';
import { DEFAULT_LIMITS, evidenceOf } from '../index.ts';
import { Run } from '../run/run.ts';
import { boundary, eventSubProcess, flows, gateway, job, on, script, start } from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import { ann, approval, bob, Office, refusalOf, task } from '../spec-support/people.ts';
import { revise } from './review.ts';

const APPROVE = approval('approve', { evidence: 'amount, payee.iban' });
const input = { key: 'k', amount: 5, payee: { iban: 'A', name: 'N' } };
const beside = (other: string): string =>
  start('start') + gateway('parallel', 'fork') + APPROVE + other + flows('start fork approve', 'fork other');

it.each<[string, string, (stage: Office) => void]>([
  ['an operator', inLine(APPROVE), (stage) => stage.set({ amount: 9 })],
  ['a job', beside(job('other')), (stage) => stage.take('other').complete({ amount: 9 })],
  ['another task', beside(task('other')), (stage) => stage.decide(bob, { amount: 9 }, 'other')],
  ['an incident', beside(job('other', { type: '=missing' })), (stage) => stage.resolve({ variables: { amount: 9 } })],
  [
    'a message',
    inLine(APPROVE) + eventSubProcess('fix', on.message('fix'), false),
    (stage) => stage.message('fix', { amount: 9 }),
  ],
  [
    'a script after a timer',
    inLine(APPROVE) +
      boundary('late', 'approve', on.timer('PT1H'), false) +
      script('fee', 'amount', '9') +
      flows('late fee'),
    (stage) => stage.advance('PT1H'),
  ],
])('refuses a decision on evidence that %s has changed', (_, diagram, change) => {
  const stage = new Office(diagram, { input });
  const { serial } = stage.task('approve');

  change(stage);

  expect(stage.events('TaskRevised')).toMatchObject([
    { revision: 2, changes: [{ name: 'amount', before: 5, after: 9 }] },
  ]);
  expect(refusalOf(() => stage.send({ type: 'CompleteTask', serial, actor: ann, revision: 1, variables: {} }))).toBe(
    'STALE_REVISION',
  );
  stage.decide(ann, { approved: true }, 'approve');
  expect(stage.events('TaskCompleted').at(-1)).toMatchObject({
    by: { id: 'ann' },
    revision: 2,
    variables: { approved: true },
    evidence: { amount: 9, 'payee.iban': 'A' },
  });
});

it('keeps its revision while the evidence stays the same', () => {
  const stage = new Office(inLine(approval('approve', { evidence: 'payee, lines.price' })), {
    input: { ...input, lines: [{ price: 1 }] },
  });

  stage.set({ payee: { name: 'N', iban: 'A' }, lines: [{ price: 1, note: 'x' }], other: 1 });
  expect(stage.task().revision).toBe(1);
  stage.set({ lines: [{ price: 2 }] });
  stage.set({ lines: [{ price: 1 }] });
  expect(stage.task().revision).toBe(3);
});

it('sees through an input mapping to its source', () => {
  const inputs = { net: 'amount', total: 'net * 2', at: 'now()' };
  const stage = new Office(inLine(approval('approve', { evidence: 'total, at' }, { inputs })), { input });
  stage.advance('PT1H');

  stage.set({ amount: 9 });

  expect(stage.events('TaskRevised')).toMatchObject([{ changes: [{ name: 'total', before: 10, after: 18 }] }]);
  expect(evidenceOf(stage.state, stage.task()).total).toBe(18);
});

it('shows a source that changed while a start listener ran', () => {
  const options = { inputs: { total: 'amount * 2' }, before: ['listener'] };
  const stage = new Office(inLine(approval('approve', { evidence: 'total' }, options)), { input });

  stage.set({ amount: 9 });
  stage.do('listener');

  expect(stage.events('TaskCreated')[0]?.evidence).toEqual({ total: 18 });
});

it('wants a revision from a person, but not from a program', () => {
  const stage = new Office(inLine(APPROVE), { input });
  const command = { type: 'CompleteTask', serial: stage.task().serial, variables: {} } as const;

  expect(refusalOf(() => stage.send({ ...command, actor: ann }))).toBe('REVISION_REQUIRED');
  stage.send(command);
  expect(stage.ending).toBe('completed');
});

it('can be revised with no change of the evidence, as a move to another version needs', () => {
  const stage = new Office(inLine(APPROVE), { input });
  const { process, state, key } = stage.of('main');
  const nothing = (): undefined => undefined;
  const lookUps = { findProcess: nothing, findDecision: nothing, findForm: nothing };
  const context = { now: stage.host.now, instanceKey: key, historyBytes: 0, limits: DEFAULT_LIMITS, ...lookUps };

  revise(new Run(process, state, context, behaviours), stage.task(), { anyway: true });

  expect(refusalOf(() => stage.send({ type: 'CompleteTask', serial: 1, revision: 1, variables: {} }))).toBe(
    'STALE_REVISION',
  );
});
