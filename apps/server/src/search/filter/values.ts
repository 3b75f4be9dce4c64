import { quoteText, type FieldType } from '@millrace/api';
import { addDuration, parseInstant, subtractDuration, TimeError } from '@millrace/bpmn';
import { isKey } from '../../storage/keys.ts';
import type { Literal } from './parse.ts';

/** Times and durations are milliseconds. */
export type Value = string | number | boolean;

export interface ValueType {
  name: FieldType;
  /** For a message. */
  expects: string;
  choices?: readonly string[];
  /** Nothing if the literal is not of this type. */
  read(literal: Literal, now: number): Value | undefined;
}

function unlessMistaken(read: () => number): number | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof TimeError) return undefined;
    throw error;
  }
}

/** Most text is no time, and a thrown error is too costly a way to learn that on the write path. */
export const instantIn = (text: string): number | undefined =>
  /^\d{4}-\d\d-\d\d/.test(text) ? unlessMistaken(() => parseInstant(text)) : undefined;

const lengthOf = (duration: string, now: number): number | undefined =>
  unlessMistaken(() => addDuration(now, duration) - now);

/** As in SQL, a number or a truth value may be in quotes. */
const bare = ({ kind, value }: Literal): string => (kind === 'name' || kind === 'now' ? '' : value);

export const TEXT: ValueType = {
  name: 'text',
  expects: 'text in single quotes',
  read: ({ kind, value }) => (kind === 'text' ? value : undefined),
};

export const oneOf = (choices: readonly string[]): ValueType => ({
  name: 'text',
  expects: `one of ${choices.map(quoteText).join(', ')}`,
  choices,
  read: ({ kind, value }) => choices.find((choice) => kind === 'text' && choice.toLowerCase() === value.toLowerCase()),
});

export const NUMBER: ValueType = {
  name: 'number',
  expects: 'a number within ±2^53, which can be kept exactly',
  read: ({ kind, value }) =>
    kind === 'number' && Math.abs(Number(value)) <= Number.MAX_SAFE_INTEGER ? Number(value) : undefined,
};

export const WHOLE_NUMBER: ValueType = {
  name: 'number',
  expects: 'a whole number of up to 9 digits',
  read: (literal) => (/^[+-]?\d{1,9}$/.test(bare(literal)) ? Number(literal.value) : undefined),
};

export const KEY: ValueType = {
  name: 'key',
  expects: "a key such as '2155872256'",
  read: (literal) => (isKey(bare(literal)) ? literal.value : undefined),
};

export const BOOLEAN: ValueType = {
  name: 'boolean',
  expects: 'true or false',
  read: (literal) => [true, false].find((truth) => String(truth) === bare(literal).toLowerCase()),
};

export const TIME: ValueType = {
  name: 'time',
  expects: "a time such as '2030-01-31T09:00:00Z' or NOW() - '24h'",
  read({ kind, value }, now) {
    if (kind !== 'now') return kind === 'text' ? instantIn(value) : undefined;
    const move = value.startsWith('-') ? subtractDuration : addDuration;
    return value === '' ? now : unlessMistaken(() => move(now, value.slice(1)));
  },
};

export const DURATION: ValueType = {
  name: 'duration',
  expects: "a duration such as '30s', '24h' or 'P2D'",
  read: ({ kind, value }, now) => (kind === 'text' ? lengthOf(value, now) : undefined),
};
