import type { FieldType, FilterOutline, SearchField } from '@millrace/api';
import { describe, expect, it } from 'vitest';
import { blankDraft, draftOf, isComplete, processIn, textOf, withOperator, withTerm, type Draft } from './draft.ts';

const fieldOf = (type: FieldType, more?: Partial<SearchField>): SearchField => ({
  name: 'x',
  type,
  kind: 'single',
  choices: null,
  ...more,
});

const draft = (type: FieldType, operator: Draft['operator'], ...values: Draft['values']): Draft => ({
  field: 'x',
  type,
  operator,
  values,
});

describe('a condition', () => {
  it.each([
    [draft('text', '=', "a' OR 'b"), "x = 'a'' OR ''b'"],
    [draft('text', 'NOT IN', '1', 'b'), "x NOT IN ('1', 'b')"],
    [draft('number', 'BETWEEN', ' -1.5 ', 2), 'x BETWEEN -1.5 AND 2'],
    [draft('number', '=', '1 OR parked'), "x = '1 OR parked'"],
    [draft('time', '<', { ago: '2h' }), "x < NOW() - '2h'"],
    [draft('boolean', '=', false), 'x = false'],
    [draft('key', 'IS NULL'), 'x IS NULL'],
  ])('%j is written as %s', (one, written) => expect(textOf(one)).toBe(written));

  it('is complete once it has every value that it needs', () => {
    const complete = [blankDraft(fieldOf('boolean')), draft('text', 'IS NULL'), draft('number', '=', 0)];
    const wanting = [blankDraft(fieldOf('time')), draft('text', 'IN'), draft('number', 'BETWEEN', '1', '1,5')];

    expect(complete.map(isComplete)).toEqual([true, true, true]);
    expect(wanting.map(isComplete)).toEqual([false, false, false]);
  });

  it('keeps the values that its new operator takes', () => {
    const between = withOperator(draft('number', '=', '5'), 'BETWEEN', fieldOf('number'));

    expect(between.values).toEqual(['5', '']);
    expect(withOperator(between, 'IN', fieldOf('number')).values).toEqual(['5']);
    expect(withOperator(between, 'IS NULL', fieldOf('number')).values).toEqual([]);
  });

  it('on an attribute keeps the type that was written, so that editing does not change its meaning', () => {
    const attribute = fieldOf('number', { kind: 'attribute' });

    expect(textOf(draftOf({ field: 'x', operator: '=', values: ['9'] }, attribute))).toBe("x = '9'");
    expect(textOf(draftOf({ field: 'x', operator: '=', values: [9] }, attribute))).toBe('x = 9');
  });

  it('takes the spelling of the choice that was meant', () => {
    const status = fieldOf('text', { choices: ['timedOut'] });

    expect(draftOf({ field: 'x', operator: '=', values: ['TIMEDOUT'] }, status).values).toEqual(['timedOut']);
  });
});

describe('an outline', () => {
  const outline: FilterOutline = {
    joinedBy: 'AND',
    terms: [
      { text: "workflowtype='a'", comparison: { field: 'workflowType', operator: '=', values: ['a'] } },
      { text: '(parked or version = 2)', comparison: null },
    ],
  };

  it('leaves the other terms as they were written', () => {
    expect(withTerm(outline, 0)).toBe('(parked or version = 2)');
    expect(withTerm(outline, 1, 'parked')).toBe("workflowtype='a' AND parked");
    expect(withTerm(outline, 2, 'x = 1')).toBe("workflowtype='a' AND (parked or version = 2) AND x = 1");
  });

  it('names a process only if every match is of it', () => {
    expect(processIn(outline)).toEqual({ processId: 'a' });
    expect(processIn({ ...outline, joinedBy: 'OR' })).toBeUndefined();
  });
});
