import type { FieldType, FilterComparison, FilterOutline, SearchField } from '@millrace/api';
import { literalOf } from '../link.ts';

export type Operator = FilterComparison['operator'];
export type Value = FilterComparison['values'][number];

/** A condition that is being put together. A number is text until it is written. */
export interface Draft extends FilterComparison {
  type: FieldType;
}

const EQUALITY: Operator[] = ['=', '!=', 'IN', 'NOT IN'];
const ORDERING: Operator[] = ['>', '>=', '<', '<=', 'BETWEEN', 'NOT BETWEEN'];
const PRESENCE: Operator[] = ['IS NULL', 'IS NOT NULL'];

const OPERATORS: Record<FieldType, Operator[]> = {
  text: [...EQUALITY, 'STARTS_WITH', 'NOT STARTS_WITH', ...PRESENCE],
  number: [...EQUALITY, ...ORDERING, ...PRESENCE],
  boolean: ['=', ...PRESENCE],
  time: [...ORDERING, ...PRESENCE],
  duration: [...ORDERING, ...PRESENCE],
  key: EQUALITY,
};

export const operatorsFor = (type: FieldType, { choices }: SearchField): Operator[] =>
  choices ? [...EQUALITY, ...PRESENCE] : OPERATORS[type];

/** How many values it takes. */
export function arityOf(operator: Operator): 0 | 1 | 2 | 'many' {
  if (operator.endsWith('NULL')) return 0;
  if (operator.endsWith('BETWEEN')) return 2;
  return operator.endsWith('IN') ? 'many' : 1;
}

function blankValue(type: FieldType, { choices }: SearchField): Value {
  if (type === 'time') return { ago: '' };
  return type === 'boolean' ? true : (choices?.[0] ?? '');
}

const isBlank = (value: Value): boolean => (typeof value === 'object' ? value.ago : value) === '';

/** Keeps as many of the values as the new operator takes. */
export function withOperator(draft: Draft, operator: Operator, field: SearchField): Draft {
  const arity = arityOf(operator);
  const values =
    arity === 'many'
      ? draft.values.filter((value) => !isBlank(value))
      : Array.from({ length: arity }, (_, index) => draft.values[index] ?? blankValue(draft.type, field));
  return { ...draft, operator, values };
}

export function blankDraft(field: SearchField): Draft {
  const [operator = '='] = operatorsFor(field.type, field);
  return withOperator({ field: field.name, type: field.type, operator, values: [] }, operator, field);
}

/** An attribute may hold values of any type, so there it is the written value that says which is meant. */
function typeOf({ operator, values: [first] }: FilterComparison, { kind, type }: SearchField): FieldType {
  if (kind !== 'attribute' || first === undefined) return type;
  if (typeof first === 'object') return 'time';
  if (typeof first !== 'string') return typeof first === 'number' ? 'number' : 'boolean';
  return type === 'time' && ORDERING.includes(operator) && /^\d{4}-\d\d-\d\d/.test(first) ? 'time' : 'text';
}

export function draftOf(comparison: FilterComparison, field: SearchField): Draft {
  const type = typeOf(comparison, field);
  // A filter may spell these in any case, and in quotes.
  const spelled = (value: Value): Value => {
    const folded = typeof value === 'string' ? value.toLowerCase() : undefined;
    if (type === 'boolean') return folded === undefined ? value : folded === 'true';
    return field.choices?.find((choice) => choice.toLowerCase() === folded) ?? value;
  };
  return { ...comparison, type, values: comparison.values.map(spelled) };
}

export const isNumber = (value: Value): boolean =>
  typeof value === 'number' ||
  (typeof value === 'string' && /^\s*[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?\s*$/i.test(value));

export const isComplete = ({ type, operator, values }: Draft): boolean =>
  (arityOf(operator) === 0 || values.length > 0) &&
  values.every((value) => (type === 'number' ? isNumber(value) : !isBlank(value)));

export function textOf({ field, type, operator, values }: Draft): string {
  const written = values.map((value) =>
    type === 'number' && typeof value === 'string' && isNumber(value) ? value.trim() : literalOf(value),
  );
  const operand = arityOf(operator) === 'many' ? `(${written.join(', ')})` : written.join(' AND ');
  return `${field} ${operator} ${operand}`.trimEnd();
}

/** The filter with `texts` in place of the term at `index`. The other terms stay as they were written. */
export function withTerm({ joinedBy, terms }: FilterOutline, index: number, ...texts: string[]): string {
  const all = terms.map(({ text }) => text);
  all.splice(index, 1, ...texts);
  return all.join(` ${joinedBy} `);
}

export const joined = ({ terms }: FilterOutline, by: string): string => terms.map(({ text }) => text).join(` ${by} `);

/** The one process, and version, that a filter keeps to. */
export function processIn({ joinedBy, terms }: FilterOutline): { processId: string; version?: number } | undefined {
  const valueOf = (field: string): Value | undefined =>
    terms.find(({ comparison }) => comparison?.field === field && comparison.operator === '=')?.comparison?.values[0];
  const [processId, version] = [valueOf('workflowType'), valueOf('version')];
  if (joinedBy === 'OR' || typeof processId !== 'string') return undefined;
  return { processId, version: typeof version === 'number' ? version : undefined };
}
