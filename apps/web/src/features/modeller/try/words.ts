import type { JsonObject } from '@millrace/feel';
import { labelFor } from '@millrace/forms';
import type { Choice } from '@millrace/testing';
import { formatList, formatValue } from '../../../shared/i18n/format.ts';
import { language } from '../../../shared/i18n/language.ts';
import { partsOf } from './durations.ts';
import { t } from './messages.ts';
import type { Misfit, Move, Names } from './snapshot.ts';

const MAX_VALUES_LENGTH = 300;
const ISO = /^P(?:(\d+)Y)?(?:(\d+)M)?(?:([\d.]+)W)?(?:([\d.]+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.]+)S)?)?$/i;
const ISO_UNITS = ['year', 'month', 'week', 'day', 'hour', 'minute', 'second'];

function amountsInWords(amounts: [unit: string, amount: number][]): string {
  const given = amounts.filter(([, amount]) => amount > 0);
  const parts = (given.length > 0 ? given : [['second', 0] as const]).map(([unit, amount]) =>
    amount.toLocaleString(language.locale, { style: 'unit', unit, unitDisplay: 'long' }),
  );
  return new Intl.ListFormat(language.locale, { type: 'unit', style: 'narrow' }).format(parts);
}

/** Exact, unlike a relative time: "1 day 12 hours" and "2 days" are different timers. */
export const lengthInWords = (ms: number): string => amountsInWords(Object.entries(partsOf(ms)));

export function durationInWords(duration: string): string {
  const match = ISO.exec(duration);
  return match ? amountsInWords(ISO_UNITS.map((unit, at) => [unit, Number(match[at + 1] ?? 0)])) : duration;
}

export const nameIn = (names: Names, id: string): string => names.get(id) ?? id;

export const quotedList = (names: string[], joint?: 'or'): string =>
  formatList(
    names.map((name) => t('quoted', { name })),
    joint,
  );

/** The engine's messages quote ids. */
export const withNames = (message: string, names: Names): string =>
  message.replaceAll(/"([^"]+)"/g, (_quoted, id: string) => t('quoted', { name: nameIn(names, id) }));

export function valuesInWords(variables: JsonObject): string {
  const text = Object.entries(variables)
    .map(([name, value]) => t('withValue', { name: labelFor(name), value: formatValue(value) }))
    .join(' · ');
  return text.length > MAX_VALUES_LENGTH ? `${text.slice(0, MAX_VALUES_LENGTH)}…` : text;
}

/** Which of a step's parallel instances is meant. */
export function whichOf({ where, nth }: Omit<Choice, 'element'>): string {
  return [where && valuesInWords(where), nth && t('move.nth', { nth })].filter(Boolean).join(', ');
}

function actionOf(move: Move, names: Names): string {
  const name = 'element' in move ? nameIn(names, move.element) : '';
  switch (move.kind) {
    case 'start':
      return t('move.start', { name: nameIn(names, move.process) });
    case 'complete':
      return t(move.refused === undefined ? 'move.complete' : 'move.refused', { name });
    case 'fail':
      return t('move.fail', { name, retryable: move.retryable === true });
    case 'throw':
      return t('move.throw', { name, code: move.code });
    case 'publish':
      return t(move.key === '' ? 'move.publish' : 'move.publishKeyed', { name: move.message, key: move.key });
    case 'broadcast':
      return t('move.broadcast', { name: move.signal });
    case 'advance':
      return t('move.advance', { duration: durationInWords(move.duration) });
    case 'resolve':
      return t('move.resolve', { name, action: move.action, code: move.code ?? '' });
    default:
      return t(`move.${move.kind}`, { name });
  }
}

export function moveInWords(move: Move, names: Names): string {
  const which = 'element' in move && move.kind !== 'activate' ? whichOf(move) : '';
  const action = which ? t('move.which', { move: actionOf(move, names), which }) : actionOf(move, names);
  const person = move.kind === 'start' ? move.by : move.kind === 'complete' ? move.person?.by : undefined;
  return person === undefined ? action : t('move.as', { move: action, person });
}

/** What was entered with a move. */
export function detailOf(move: Move): string {
  if (move.kind === 'fail') return move.message;
  return 'variables' in move ? valuesInWords(move.variables) : '';
}

export function misfitInWords({ message, loop }: Misfit, names: Names): string {
  if (!loop) return withNames(message, names);
  return loop.length === 0 ? t('endless') : t('endlessAt', { steps: quotedList(loop.map((id) => nameIn(names, id))) });
}
