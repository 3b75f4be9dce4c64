import { quoteText } from '@millrace/api';
import type { Bind } from '../../database/query.ts';
import { isWithinTypos, looseName } from '../../support/likeness.ts';
import { timeForSql } from '../../time/clock.ts';
import { FIELDS, PARKED, type Field, type Rows } from './fields.ts';
import { expected, FilterError } from './filter-error.ts';
import { OPERATORS, type Filter, type Literal, type Test } from './parse.ts';
import { BOOLEAN, NUMBER, TEXT, TIME, type Value, type ValueType } from './values.ts';

/** A piece of SQL. Nothing that a user wrote is in its text. */
export type Fragment = (bind: Bind) => string;

/** Holds if the instance has a row in `table` that meets `where`, or with `isAbsent` if it has none. */
export interface LookUp {
  kind: 'lookUp';
  table: string;
  where: Fragment;
  isAbsent: boolean;
}

/**
 * Every NOT has been moved down into the comparisons. Above those, unknown then acts as false does, so a look-up needs
 * only the rows for which a comparison is true.
 */
export type Condition = { kind: 'AND' | 'OR'; parts: Condition[] } | { kind: 'own'; where: Fragment } | LookUp;

export interface Vocabulary {
  /** The names that the namespace's processes declare. */
  attributes: string[];
  now: number;
}

/** Each may have to read a whole table. */
export const MAX_LOOK_UPS = 20;

const MAX_NAMED = 40;

/** The column of `search_attribute` for each type. The first type that fits all of a test's values is meant. */
const ATTRIBUTE_COLUMNS = new Map([
  [NUMBER, 'number'],
  [TIME, 'time_ms'],
  [TEXT, 'text'],
  [BOOLEAN, 'flag'],
]);

function forSql({ name }: ValueType, value: Value): Value {
  if (name === 'time') return timeForSql(Number(value));
  return name === 'duration' ? `${Number(value) / 1000} seconds` : value;
}

/** LIKE passes over what does not match several times as fast as `starts_with`. */
const patternFor = (prefix: string): string => `${prefix.replace(/[\\%_]/g, '\\$&')}%`;

function compare(column: string, { operator }: Test, values: Value[], isNegated: boolean): Fragment {
  const [first, second] = values;
  const plain: Fragment = (bind) => {
    if (operator === 'IS NULL') return `${column} IS NULL`;
    if (operator === 'IN') return `${column} = ANY(${bind(values)})`;
    if (operator === 'STARTS_WITH') return `${column} LIKE ${bind(patternFor(String(first)))}`;
    if (operator === 'BETWEEN') return `${column} BETWEEN ${bind(first)} AND ${bind(second)}`;
    return `${column} ${operator === 'TRUE' ? '=' : operator} ${bind(first)}`;
  };
  return isNegated ? (bind) => `NOT (${plain(bind)})` : plain;
}

const isOrdering = ({ operator }: Test): boolean => operator === 'BETWEEN' || /^[<>]/.test(operator);

class Checker {
  private lookUps = 0;

  constructor(
    private readonly text: string,
    private readonly vocabulary: Vocabulary,
  ) {}

  check(filter: Filter, isNegated: boolean): Condition {
    if (filter.kind === 'NOT') return this.check(filter.part, !isNegated);
    if (filter.kind === 'test') return this.test(filter, isNegated !== filter.isNegated);
    const kind = (filter.kind === 'AND') === isNegated ? 'OR' : 'AND';
    return { kind, parts: filter.parts.map((part) => this.check(part, isNegated)) };
  }

  private test(test: Test, isNegated: boolean): Condition {
    const isMeant = (name: string): boolean => name.toLowerCase() === test.field.value.toLowerCase();
    const field = [...FIELDS].find(([name]) => isMeant(name))?.[1];
    if (field) return this.onField(field, test, isNegated);
    const spellings = this.vocabulary.attributes.filter(isMeant);
    if (spellings.length > 0) return this.onAttribute(spellings, test, isNegated);
    const known = [...FIELDS.keys(), ...this.vocabulary.attributes];
    const typed = looseName(test.field.value);
    const near = known.find((name) => isWithinTypos(looseName(name), typed, 1));
    if (near) throw expected(this.text, test.field, 'a field', `Did you mean ${near}?`);
    const names = `${known.slice(0, MAX_NAMED).join(', ')}${known.length > MAX_NAMED ? ', …' : ''}`;
    const mend = `Use one of ${names}. To search by a variable, declare a millrace:searchAttribute.`;
    throw expected(this.text, test.field, 'a field', mend);
  }

  private onField(field: Field, test: Test, isNegated: boolean): Condition {
    const { type, rows } = field;
    const values = this.valuesOf(test, type).map((value) => forSql(type, value));
    // Text is ordered by its code points, whatever the locale of the database.
    const column = type.name === 'text' && isOrdering(test) ? `${field.sql} COLLATE "C"` : field.sql;
    if (field === PARKED && (test.operator === '=' || test.operator === 'TRUE')) {
      return this.lookUp(test, { table: 'incident' }, () => 'true', values[0] === isNegated);
    }
    if (field.cases) {
      // An index can serve one case, but not a CASE.
      const one = test.operator === '=' && !isNegated ? field.cases[String(values[0])] : undefined;
      const where = one ? (): string => `(${one})` : compare(column, test, values, isNegated);
      const now = timeForSql(this.vocabulary.now);
      return { kind: 'own', where: (bind) => where(bind).replaceAll('NOW', () => bind(now)) };
    }
    if (!rows) return { kind: 'own', where: compare(column, test, values, isNegated) };
    // As with SQL's ANY, a list is never unknown: either a member matches or none does.
    if (test.operator === 'IS NULL') return this.lookUp(test, rows, () => 'true', !isNegated);
    return this.lookUp(test, rows, compare(column, test, values, false), isNegated);
  }

  /** A value that is missing, or is of another type than the literal, is NULL. */
  private onAttribute(spellings: string[], test: Test, isNegated: boolean): Condition {
    const rows = { table: 'search_attribute' };
    const named: Fragment = (bind) =>
      spellings.length === 1 ? `name = ${bind(spellings[0])}` : `name = ANY(${bind(spellings)})`;
    if (test.operator === 'IS NULL') return this.lookUp(test, rows, named, !isNegated);
    const type = this.typeOfLiterals(test);
    const holds = compare(String(ATTRIBUTE_COLUMNS.get(type)), test, this.valuesOf(test, type), isNegated);
    return this.lookUp(test, rows, (bind) => `${named(bind)} AND ${holds(bind)}`, false);
  }

  private typeOfLiterals({ operator, values }: Test): ValueType {
    const [first] = values;
    if (!first) return BOOLEAN;
    if (operator === 'STARTS_WITH') return TEXT;
    const fits = (type: ValueType, literal: Literal): boolean => type.read(literal, this.vocabulary.now) !== undefined;
    const types = [...ATTRIBUTE_COLUMNS.keys()];
    return (
      types.find((type) => values.every((literal) => fits(type, literal))) ??
      types.find((type) => fits(type, first)) ??
      (first.kind === 'number' ? NUMBER : first.kind === 'now' ? TIME : TEXT)
    );
  }

  private valuesOf(test: Test, type: ValueType): Value[] {
    const { field, operator, operatorAt } = test;
    if (operator === 'TRUE') {
      if (type === BOOLEAN) return [true];
      throw expected(this.text, operatorAt, `one of ${OPERATORS}`, `Say what ${field.value} is compared with.`);
    }
    if (operator === 'STARTS_WITH' && type.name !== 'text') {
      throw new FilterError(this.text, test, `has STARTS_WITH on ${field.value}, which is not text. Use = or BETWEEN.`);
    }
    return test.values.map((literal) => this.valueOf(literal, operator === 'STARTS_WITH' ? TEXT : type));
  }

  private valueOf(literal: Literal, type: ValueType): Value {
    const { now } = this.vocabulary;
    const value = type.read(literal, now);
    if (value !== undefined) return value;
    const lacksQuotes = literal.kind !== 'now' && type.read({ ...literal, kind: 'text' }, now) !== undefined;
    const mend = lacksQuotes ? `Write ${quoteText(literal.value.slice(0, 40))}.` : undefined;
    throw expected(this.text, literal, type.expects, mend);
  }

  private lookUp(test: Test, { table, only }: Rows, where: Fragment, isAbsent: boolean): LookUp {
    if (++this.lookUps > MAX_LOOK_UPS) {
      const limit = `${MAX_LOOK_UPS} conditions on steps, jobs, effects, incidents and search attributes`;
      throw new FilterError(this.text, test, `is past the limit of ${limit}. Join those on one field with IN.`);
    }
    return { kind: 'lookUp', table, isAbsent, where: only ? (bind) => `${only} AND ${where(bind)}` : where };
  }
}

/** Checks the fields and values of `filter`, which was read from `text`. */
export const conditionOf = (text: string, filter: Filter, vocabulary: Vocabulary): Condition =>
  new Checker(text, vocabulary).check(filter, false);

export function lookUpsIn(condition: Condition): LookUp[] {
  if (condition.kind === 'own') return [];
  return condition.kind === 'lookUp' ? [condition] : condition.parts.flatMap(lookUpsIn);
}

/** The conditions that must all hold for this one to. */
export const requiredBy = (condition: Condition): Condition[] =>
  condition.kind === 'AND' ? condition.parts.flatMap(requiredBy) : [condition];

/** `hasRow` says in SQL that the instance has a row that a look-up asks for. */
export function sqlOf(condition: Condition, bind: Bind, hasRow: (lookUp: LookUp) => string): string {
  if (condition.kind === 'own') return condition.where(bind);
  if (condition.kind === 'lookUp') return `${condition.isAbsent ? 'NOT ' : ''}(${hasRow(condition)})`;
  return `(${condition.parts.map((part) => sqlOf(part, bind, hasRow)).join(` ${condition.kind} `)})`;
}
