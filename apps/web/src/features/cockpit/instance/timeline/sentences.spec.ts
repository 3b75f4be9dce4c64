import type { HistoryEvent } from '@millrace/api';
import { expect, it } from 'vitest';
import { remarksOn, sentenceOf } from './sentences.ts';

const nameOf = (id: string) => id.toUpperCase();

const told = (type: string, fields = {}): HistoryEvent => ({
  number: 1,
  at: '2030-01-01T00:00:00Z',
  command: { type: 'Any', by: 'millrace' },
  elementId: 'step',
  type,
  ...fields,
});

const dueAt = '2030-01-02T00:00:00Z';

it.each([
  ['JobCompleted', { worker: 'till', attempt: 1 }, '“STEP” was done by till'],
  ['JobCompleted', { worker: 'till', attempt: 3 }, '“STEP” was done by till, at attempt 3'],
  ['JobFailed', { worker: '', attempt: 2 }, 'Attempt 2 of “STEP” failed'],
  ['TimerFired', { dueAt }, 'The timer “STEP” came due'],
  ['TimerFired', { dueAt, purpose: 'backOff', early: true }, 'The next attempt of “STEP” was fired early'],
  ['TaskAssigned', { how: 'released', by: { name: 'Clerk' } }, 'Clerk released “STEP”'],
  ['TaskCompleted', {}, 'A program completed “STEP”'],
  ['TaskCompleted', { by: { name: 'Deputy', for: { name: 'Manager' } } }, 'Deputy (for Manager) completed “STEP”'],
  ['ChildCanceled', { workflowId: 'w' }, '“STEP” cancelled w'],
  ['InstanceEnded', { status: 'terminated', byReset: true }, 'Replaced by a reset'],
  ['ConditionsTested', { conditions: [{ flowId: 'no', result: null }] }, '“STEP” found no condition true'],
  ['ConditionsTested', { conditions: [{ flowId: 'yes', result: true }] }, '“STEP” chose “YES”'],
  ['VariablesSet', { variables: { '{a}': 1 } }, '{a} was set to 1'],
])('words %s with %j', (type, fields, sentence) => {
  expect(sentenceOf(told(type, fields), nameOf)).toBe(sentence);
});

it('says what a move of tokens did, and what it overrode', () => {
  const move = told('InstanceModified', { activate: ['b'], terminate: ['a'], despite: [{ message: 'Not approved.' }] });
  expect(remarksOn(move, nameOf)).toEqual([
    'Token removed from “A”',
    'Token added at “B”',
    'Overridden: Not approved.',
  ]);
});
