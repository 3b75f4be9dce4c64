import type { FilterComparison, FilterOutline } from '@millrace/api';
import type { Filter, Literal, Test } from './parse.ts';

const NEGATIONS = {
  '=': '!=',
  IN: 'NOT IN',
  BETWEEN: 'NOT BETWEEN',
  STARTS_WITH: 'NOT STARTS_WITH',
  'IS NULL': 'IS NOT NULL',
} as const;

/** A key may be written as a number, and be too long for JSON's. */
const numberOf = (text: string): number | string =>
  Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER ? Number(text) : text;

function valueOf({ kind, value }: Literal): FilterComparison['values'][number] | undefined {
  if (kind === 'now') return value.startsWith('-') ? { ago: value.slice(1) } : undefined;
  if (kind === 'number') return numberOf(value);
  return kind === 'word' ? value.toLowerCase() === 'true' : value;
}

function comparisonOf(test: Test, names: string[]): FilterComparison | null {
  const field = names.find((name) => name.toLowerCase() === test.field.value.toLowerCase()) ?? test.field.value;
  if (test.operator === 'TRUE') return { field, operator: '=', values: [true] };
  const values = test.values.map(valueOf).filter((value) => value !== undefined);
  const operator = test.isNegated ? NEGATIONS[test.operator as keyof typeof NEGATIONS] : test.operator;
  return values.length === test.values.length ? { field, operator, values } : null;
}

/** The outermost terms of a filter that has been checked, for a builder to show. `names` are those of the fields. */
export function outlineOf(text: string, filter: Filter | undefined, names: string[]): FilterOutline {
  const joinedBy = filter?.kind === 'OR' ? 'OR' : 'AND';
  const partsOf = (part: Filter): Filter[] => (part.kind === joinedBy ? part.parts.flatMap(partsOf) : [part]);
  const terms = (filter ? partsOf(filter) : []).map((part) => ({
    text: text.slice(part.start, part.end),
    comparison: part.kind === 'test' ? comparisonOf(part, names) : null,
  }));
  return { joinedBy, terms };
}
