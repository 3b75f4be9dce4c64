import type { ChangeKind, Detail } from './changes.ts';
import { t } from './messages.ts';

const MAX_LENGTH = 240;
const LEAD_LENGTH = 40;

export interface Piece {
  text: string;
  side?: 'before' | 'after';
}

/** Cuts long values down to where they begin to differ. */
function excerpts(before: string, after: string): [string, string] {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = Math.max(before.length, after.length) > MAX_LENGTH ? Math.max(same - LEAD_LENGTH, 0) : 0;
  const cut = (text: string): string =>
    (start > 0 ? '…' : '') + text.slice(start, start + MAX_LENGTH) + (text.length > start + MAX_LENGTH ? '…' : '');
  return [cut(before), cut(after)];
}

export const isLong = ({ before = '', after = '' }: Detail): boolean =>
  Math.max(before.length, after.length) > MAX_LENGTH;

function messageFor({ wording, before, after }: Detail, kind: ChangeKind): Parameters<typeof t>[0] {
  if (kind !== 'changed') return wording === 'flag' ? 'has' : 'is';
  if (before === undefined) return wording === 'flag' ? 'flagSet' : 'set';
  if (after === undefined) return wording === 'flag' ? 'flagUnset' : 'unset';
  return wording === 'from' ? 'nowFrom' : wording === 'to' ? 'nowTo' : 'changed';
}

/** A detail's sentence, with its values apart from its words. */
export function piecesOf(detail: Detail, kind: ChangeKind, isWhole = false): Piece[] {
  const { label, before = '', after = '' } = detail;
  const [old, now] = isWhole ? [before, after] : excerpts(before, after);
  const pieces: Piece[] = [
    { text: label },
    { text: old || t('empty'), side: 'before' },
    { text: now || t('empty'), side: 'after' },
  ];
  // The message gets markers, so that no text of a user's is taken for one.
  const value = kind === 'removed' ? '\u00001\0' : '\u00002\0';
  const sentence = t(messageFor(detail, kind), { label: '\u00000\0', before: '\u00001\0', after: '\u00002\0', value });
  return sentence
    .split('\0')
    .flatMap((text, index) => (index % 2 ? (pieces[Number(text)] ?? []) : text ? { text } : []));
}

export const sentenceOf = (detail: Detail, kind: ChangeKind): string =>
  piecesOf(detail, kind)
    .map(({ text }) => text)
    .join('');
