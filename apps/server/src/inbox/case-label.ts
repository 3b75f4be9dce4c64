import type { Column } from '@millrace/api';
import type { InstanceState } from '@millrace/engine';
import type { Bind } from '../database/query.ts';
import { storable } from '../database/storable.ts';
import { decode, encode } from '../storage/codec.ts';
import { report } from '../support/report.ts';
import { isPersonId } from './actors.ts';

/** What makes a case recognisable in a list. */
export interface Label {
  title?: string;
  columns?: Column[];
  result?: string;
}

const MAX_WORDS_LENGTH = 2000;
const MAX_SEARCHED_WORDS = 10;

/** Without case or accents. What this gives is stored, and `verify` compares it: a change needs a migration. */
const plain = (text: string): string =>
  storable(
    text
      .normalize('NFKD')
      .replaceAll(/\p{Mn}/gu, '')
      .toLowerCase()
      .replaceAll('ß', 'ss'),
    MAX_WORDS_LENGTH,
  );

/** People search for an amount as they see it, with its cents. */
function spellingsOf({ value, currency }: Column): string[] {
  if (typeof value === 'object') return [];
  return currency && typeof value === 'number' ? [String(value), value.toFixed(2)] : [String(value)];
}

export function wordsOf({ title = '', columns = [], result = '' }: Label, ...names: string[]): string {
  const values = columns.flatMap(spellingsOf);
  return plain([title, ...names, ...values, result].filter(Boolean).join(' '));
}

/** Numbers are stored bare, and shown as €1,200.50 or 1.200,50. Any other word stays as it is. */
function bareNumber(word: string): string {
  const [, digits] = /^\p{Sc}?(\d[\d.,]*)\p{Sc}?$/u.exec(word) ?? [];
  return digits?.replaceAll(/[.,](?=\d{3}(?!\d))/g, '').replace(',', '.') ?? word;
}

/** Conditions that `words` holds each word of `text`. */
export const holdingWords = (words: string, text: string | undefined, bind: Bind): string[] =>
  plain(text ?? '')
    .split(/\s+/)
    .filter(Boolean)
    .slice(0, MAX_SEARCHED_WORDS)
    .map((word) => [...new Set([word, bareNumber(word)])].map((each) => `strpos(${words}, ${bind(each)}) > 0`))
    .map((either) => `(${either.join(' OR ')})`);

export const encodeLabel = ({ title, columns, result }: Label): Buffer => encode('value', { title, columns, result });

/** One damaged label must not take a whole list with it. */
export function decodeLabel(stored: Buffer | null): Label {
  try {
    return stored ? decode('value', stored) : {};
  } catch (error) {
    report('A label cannot be read. Run `millrace verify --repair`', error);
    return {};
  }
}

/** The username of whoever may follow this instance as their request. */
export function requesterOf({ identity: { starter, caller } }: InstanceState): string | null {
  return starter && !caller && isPersonId(starter.id) ? starter.id : null;
}

/** For the table `instance`. */
export function caseColumns(state: InstanceState): {
  started_by: string | null;
  label: Buffer | null;
  words: string | null;
} {
  const label = state.case;
  return {
    started_by: requesterOf(state),
    label: label ? encodeLabel(label) : null,
    words: label ? wordsOf(label) : null,
  };
}
