import type { Branch } from '@millrace/api';
import { expect, it } from 'vitest';
import { destinationOf, verdictOf, type Routing } from './verdict.ts';

function verdicts(kind: Routing['kind'], ...facts: Partial<Branch>[]) {
  const branches = facts.map((own) => ({
    flowId: 'f',
    targetId: 't',
    taken: false,
    isDefault: false,
    reads: [],
    ...own,
  }));
  return branches.map((branch) => verdictOf({ kind, branches }, branch));
}

it('tells a false condition from one that was never tested, or gave no answer', () => {
  const condition = 'a';
  expect(
    verdicts(
      'conditions',
      { condition, result: false },
      { condition, result: true, taken: true },
      { condition },
      { isDefault: true },
    ),
  ).toEqual(['false', 'true', 'untested', 'unneeded']);
  expect(verdicts('conditions', { condition }, { isDefault: true })).toEqual(['unanswered', 'unneeded']);
  expect(verdicts('race', {}, { taken: true })).toEqual(['late', 'first']);
  expect(verdicts('unconditional', { taken: true }, { taken: true })).toEqual(['always', 'always']);
});

it('names the step behind a nameless merge, and stops in a ring of them', () => {
  const merge = (id: string, targetId: string) => [
    { id, name: null, tag: 'exclusiveGateway' },
    { id: `${id}-flow`, name: null, tag: 'sequenceFlow', sourceId: id, targetId },
  ];
  expect(destinationOf([...merge('a', 'b'), ...merge('b', 'pay')], 'a')).toBe('pay');
  expect(destinationOf([...merge('a', 'b'), ...merge('b', 'a')], 'a')).toBe('a');
});
