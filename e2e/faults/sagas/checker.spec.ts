// One sound saga, spoilt in each way that the checker must notice.
import { expect, it } from 'vitest';
import { check, type FindingKind } from './checker.ts';
import { linesOf, type Line } from './log.ts';
import type { Fact, Run } from './observe.ts';
import { reportOn } from './report.ts';
import { UNDOES, type Payment, type Step, type Tokens } from './saga.ts';

const saga = 'saga-1';
const DUE_AT = 500;

function attempt(step: Step, at: number, token: string = step, seen: Tokens = {}): Line {
  const compensates = UNDOES[step] ? `key of ${UNDOES[step]}` : null;
  const dueAt = step === 'charge' ? DUE_AT : undefined;
  return { type: 'completing', saga, at, step, token, operationKey: `key of ${step}`, compensates, seen, dueAt };
}

const done = (step: Step, at: number, seen?: Tokens): Line[] => [
  attempt(step, at, step, seen),
  { type: 'completed', saga, at: at + 1, step, token: step },
];

const paid = (payment: Payment, at: number): Line[] => [
  { type: 'publishing', saga, at, payment, token: payment },
  { type: 'published', saga, at: at + 1, payment, token: payment },
];

const fact = (type: string, elementId: string, tokens: Tokens, at = 0): Fact => ({ type, elementId, at, tokens });
const completion = (step: Step, token: string = step) => fact('JobCompleted', step, { [step]: token });
const receipt = (payment: Payment, token: string = payment) => fact('MessageReceived', 'payment', { [payment]: token });
const firing = (at: number) => fact('TimerFired', 'hold', {}, at);

class Story {
  root: Run = {
    saga,
    isChild: false,
    executionId: '7',
    status: 'completed',
    outcome: 'compensated',
    tokens: { reserve: 'reserve', charge: 'charge', capture: 'capture', deposit: 'deposit', balance: 'balance' },
    waitsAt: [],
    facts: [
      ...(['reserve', 'charge', 'capture', 'refund', 'release'] as const).map((step) => completion(step)),
      receipt('deposit'),
      receipt('balance'),
      firing(DUE_AT),
    ],
  };
  runs = [this.root];
  logs: Line[] = [
    { type: 'starting', saga, at: 0, route: 'undone' },
    { type: 'started', saga, at: 1, executionId: '7' },
    ...paid('deposit', 10),
    ...paid('balance', 20),
    ...done('reserve', 30),
    ...done('charge', 40),
    ...done('capture', DUE_AT, { charge: 'charge' }),
    ...done('refund', 600),
    ...done('release', 700),
    { type: 'ended', saga, at: 800, status: 'completed', seen: { ...this.root.tokens } },
  ];

  forget(elementId: string) {
    this.root.facts = this.root.facts.filter((one) => one.elementId !== elementId);
  }

  unlog(type: Line['type']) {
    this.logs = this.logs.filter((line) => line.type !== type);
  }

  attemptAt(step: Step) {
    return linesOf(this.logs, 'completing').find((line) => line.step === step)!;
  }

  get kinds() {
    return check(this.logs, { at: 1000, runs: this.runs }).map(({ kind }) => kind);
  }
}

type Change = (story: Story) => unknown;

it.for<[string, Change]>([
  ['nothing went wrong', () => undefined],
  ['a worker died before it heard that its answer counted', (story) => story.unlog('completed')],
  ['a worker died before its answer arrived', ({ logs }) => logs.push(attempt('reserve', 5, 'first try'))],
  [
    'a late answer was refused',
    ({ logs }) =>
      logs.push(attempt('charge', 5, 'late'), { type: 'refused', saga, at: 900, step: 'charge', token: 'late' }),
  ],
])('finds nothing when %s', ([, change]) => {
  const story = new Story();
  change(story);
  expect(story.kinds).toEqual([]);
});

it.for<[FindingKind, string, Change]>([
  ['start-lost', 'the instance is gone', (story) => (story.runs = [])],
  ['start-lost', 'another instance has taken its place', ({ root }) => (root.executionId = '8')],
  ['start-twice', 'there is a second run', ({ runs, root }) => runs.push({ ...root, executionId: '8' })],
  [
    'start-twice',
    'there are two children',
    ({ runs, root }) =>
      runs.push(...['8', '9'].map((executionId) => ({ ...root, executionId, isChild: true, facts: [] }))),
  ],
  ['message-lost', 'the history lacks it', (story) => story.forget('payment')],
  ['message-lost', 'the variables lack it', ({ root }) => delete root.tokens.deposit],
  ['message-twice', 'it was received again', ({ root }) => root.facts.push(receipt('deposit'))],
  ['completion-lost', 'the history lacks it', (story) => story.forget('reserve')],
  ['completion-lost', 'the history lacks that of a compensation', (story) => story.forget('refund')],
  ['completion-lost', 'the variables lack it', ({ root }) => delete root.tokens.reserve],
  ['completion-twice', 'it is recorded again', ({ root }) => root.facts.push(completion('charge'))],
  [
    'completion-twice',
    'two attempts were acknowledged',
    ({ logs }) =>
      logs.push(attempt('charge', 5, 'other'), { type: 'completed', saga, at: 6, step: 'charge', token: 'other' }),
  ],
  ['timer-lost', 'it never fired', (story) => story.forget('hold')],
  ['timer-twice', 'it fired again', ({ root }) => root.facts.push(firing(DUE_AT + 1))],
  ['timer-early', 'the history says so', ({ root }) => root.facts.splice(-1, 1, firing(DUE_AT - 1))],
  ['timer-early', 'only the next worker’s clock says so', (story) => story.attemptAt('capture').at--],
  ['timer-early', 'nothing had set it', (story) => story.forget('charge')],
  ['stuck', 'it is still running', ({ root }) => (root.status = 'running')],
  [
    'stuck',
    'its child is still running',
    ({ runs, root }) => runs.push({ ...root, executionId: '8', isChild: true, status: 'running', facts: [] }),
  ],
  ['phantom', 'no one started an instance', ({ runs, root }) => runs.push({ ...root, saga: 'saga-2' })],
  ['phantom', 'it got another saga’s message', ({ root }) => root.facts.push(receipt('deposit', 'foreign'))],
  ['phantom', 'no worker sent a result', ({ root }) => root.facts.splice(0, 1, completion('reserve', 'foreign'))],
  [
    'phantom',
    'a refused answer is recorded',
    ({ logs }) => logs.push({ type: 'refused', saga, at: 9, step: 'charge', token: 'charge' }),
  ],
  ['phantom', 'a worker saw what is gone', (story) => (story.attemptAt('capture').seen.charge = 'rolled back')],
  ['phantom', 'its customer saw an end that is gone', ({ root }) => (root.status = 'running')],
  [
    'operation-key',
    'it changed between attempts',
    (story) => story.logs.push({ ...story.attemptAt('charge'), operationKey: 'new' }),
  ],
  ['operation-key', 'two steps share one', (story) => (story.attemptAt('capture').operationKey = 'key of charge')],
  ['operation-key', 'a handler undoes another', (story) => (story.attemptAt('refund').compensates = 'key of reserve')],
  ['wrong-end', 'it was terminated', ({ root }) => (root.status = 'terminated')],
  ['wrong-end', 'its outcome is another', ({ root }) => (root.outcome = 'completed')],
  ['wrong-end', 'a step was passed over', (story) => story.forget('release')],
  ['wrong-end', 'a step of another route ran', ({ logs }) => logs.push(attempt('dispatch', 9))],
  ['broken-history', 'it cannot be read', ({ root }) => (root.damage = 'a gap')],
  ['unanswered', 'its start got no answer', (story) => story.unlog('started')],
  ['unanswered', 'a message got no answer', (story) => story.unlog('published')],
  ['unanswered', 'its end was never told', (story) => story.unlog('ended')],
  ['unexpected-error', 'a call failed', ({ logs }) => logs.push({ type: 'error', saga: '', at: 9, detail: '500' })],
])('finds %s when %s', ([kind, , change]) => {
  const story = new Story();
  change(story);
  expect(story.kinds).toContain(kind);
});

it('counts what was acknowledged, and finds the longest pause in it', () => {
  const { logs, runs } = new Story();
  expect(reportOn(logs, { at: 1000, runs })).toMatchObject({
    acknowledged: { starts: 1, messages: 2, completions: 5 },
    longestPause: { from: 41, ms: 460 },
  });
});
