import { expect, it } from 'vitest';
import { rightsOn } from '../index.ts';
import { element, end, flow, flows, gateway, job, sequence, start } from '../spec-support/diagram.ts';
import { inLine } from '../spec-support/engine.ts';
import {
  ann,
  approval,
  bob,
  cat,
  Office,
  operator,
  person,
  refusalOf,
  standingIn,
  stranger,
  task,
} from '../spec-support/people.ts';

const AFTER_PREPARE = approval('approve', { distinctFrom: 'prepare' });
const inTurn = (): Office => new Office(inLine(task('prepare'), AFTER_PREPARE));
const sideBySide = (second = AFTER_PREPARE): Office =>
  new Office(
    start('start') +
      gateway('parallel', 'fork') +
      task('prepare') +
      second +
      flows('start fork prepare', 'fork approve'),
  );

it('keeps the starter from deciding, and from seeing the task', () => {
  const stage = new Office(inLine(approval('approve', { distinctFrom: 'start' })), { starter: ann });

  expect(rightsOn(stage.task(), ann).see).toBe(false);
  expect([() => stage.claim(ann), () => stage.decide(ann), () => stage.delegate(ann, bob)].map(refusalOf)).toEqual([
    'FOUR_EYES',
    'FOUR_EYES',
    'FOUR_EYES',
  ]);
  stage.decide(bob);
  expect(stage.ending).toBe('completed');
});

it('bars them as a substitute, a delegate, a supervisor and an assignee, and bars their substitute', () => {
  const stage = inTurn();
  stage.decide(ann);
  const acts = [
    () => stage.decide(standingIn(ann, bob)),
    () => stage.decide(standingIn(stranger, ann)),
    () => stage.decide({ ...ann, supervises: true }),
    () => stage.delegate(bob, ann),
    () => stage.reassign(operator, ann),
  ];

  expect(new Set(acts.map(refusalOf))).toEqual(new Set(['FOUR_EYES']));
  stage.decide(standingIn(bob, ann));
  expect(stage.events('TaskCompleted')[1]?.by).toEqual({ id: 'bob', name: 'BOB' });
});

it('bars everyone in whose name the earlier step was done', () => {
  const stage = inTurn();
  stage.delegate(ann, bob);
  stage.decide(standingIn(stranger, bob));

  expect(stage.task().excluded?.toSorted()).toEqual(['ann', 'bob', 'sam']);
});

it('bars a program by its key', () => {
  const program = { ...person('key:7'), isProgram: true } as const;
  const stage = inTurn();
  stage.decide(program);

  expect(refusalOf(() => stage.decide(program))).toBe('FOUR_EYES');
});

it('remembers every round of rework', () => {
  const rework =
    gateway('exclusive', 'again', 'end') + flow('again', 'prepare', 'redo') + flows('approve again end') + end('end');
  const stage = new Office(sequence(start('start'), task('prepare'), AFTER_PREPARE) + rework);
  stage.decide(ann);
  stage.decide(cat, { redo: true });
  expect(stage.task('prepare').excluded).toEqual(['cat']);
  stage.decide(bob);

  expect(stage.task().excluded).toEqual(['ann', 'bob']);
});

it('gives the task to its owner if the only one named is barred', () => {
  const stage = new Office(
    inLine(approval('approve', { distinctFrom: 'start' }, { assignment: { assignee: 'ann' } })),
    { starter: ann },
  );

  expect(stage.task()).toMatchObject({ candidateGroups: ['operators'] });
  expect(stage.task().assignee).toBeUndefined();
});

it('takes an open approval from whoever does the parallel step', () => {
  const stage = sideBySide();
  stage.claim(ann, 'approve');
  stage.decide(ann, {}, 'prepare');

  expect(stage.task()).toMatchObject({ excluded: ['ann'] });
  expect(stage.task().assignee).toBeUndefined();
  expect(refusalOf(() => stage.decide(ann))).toBe('FOUR_EYES');
});

it.each([
  ['delegate', bob, { assignee: 'ann' }],
  ['delegator', ann, { candidateGroups: ['operators'] }],
])('ends a delegation when the %s does the parallel step', (_, preparer, expected) => {
  const stage = sideBySide(approval('approve', { distinctFrom: 'prepare' }, { assignment: { assignee: 'ann' } }));
  stage.delegate(ann, bob, 'approve');
  stage.decide(preparer, {}, 'prepare');

  expect(stage.task()).toMatchObject(expected);
  expect(rightsOn(stage.task(), bob).see).toBe(false);
});

it('holds when the approval is done before the parallel step', () => {
  const stage = sideBySide();
  stage.decide(ann, {}, 'approve');

  expect(refusalOf(() => stage.decide(ann, {}, 'prepare'))).toBe('FOUR_EYES');
});

it('holds when only the named one of two approvals is asked for again', () => {
  const both = approval('first', { expiresAfter: 'P1D' }) + approval('second', { distinctFrom: 'first' });
  const frame = start('start') + gateway('parallel', 'fork') + sequence(gateway('parallel', 'join'), job('pay'));
  const stage = new Office(frame + both + flows('start fork first join', 'fork second join'));
  stage.decide(ann, {}, 'first');
  stage.decide(bob, {}, 'second');
  stage.advance('P1D');

  expect(refusalOf(() => stage.decide(bob, {}, 'first'))).toBe('FOUR_EYES');
  stage.decide(ann, {}, 'first');
  expect(stage.offered).toEqual(['pay']);
});

it.each([false, true])('needs a new person for each iteration that names itself (sequential: %s)', (sequential) => {
  const stage = new Office(
    inLine(approval('approve', { distinctFrom: 'approve' }, { each: { count: '3', sequential } })),
  );
  stage.decide(ann);
  stage.decide(bob);

  expect([ann, bob].map((actor) => refusalOf(() => stage.decide(actor)))).toEqual(['FOUR_EYES', 'FOUR_EYES']);
  stage.decide(cat);
  expect(stage.ending).toBe('completed');
});

it('takes each iteration of a sub-process as a case of its own', () => {
  const stage = new Office(
    inLine(
      element('subProcess', 'each', { each: { count: '2' } }, sequence(start('s'), task('prepare'), AFTER_PREPARE)),
    ),
  );
  stage.decide(ann, {}, 'prepare');
  stage.decide(bob, {}, 'prepare');

  expect(stage.tasks.map(({ excluded }) => excluded)).toEqual([['ann'], ['bob']]);
});

it('takes a sub-process for every task in it', () => {
  const stage = new Office(
    inLine(element('subProcess', 'prepare', {}, sequence(start('s'), task('a'), task('b'))), AFTER_PREPARE),
  );
  stage.decide(ann);
  stage.decide(bob);

  expect(stage.task().excluded).toEqual(['ann', 'bob']);
});

it('counts marking a parked step as done, and never lets that stand in for an approval', () => {
  const assignment = { assignee: '=nobody' };
  const stage = new Office(
    inLine(task('prepare', { assignment }), approval('approve', { distinctFrom: 'prepare' }, { assignment })),
  );
  stage.resolve({ action: 'complete', actor: operator });

  expect(() => stage.resolve({ action: 'complete', actor: operator })).toThrow('would skip an approval');
  stage.resolve({ variables: { nobody: 'bob' } });
  expect(stage.task()).toMatchObject({ assignee: 'bob', excluded: ['ops'] });
});
