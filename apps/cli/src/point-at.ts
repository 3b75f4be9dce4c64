import { printable } from './output.ts';

const CONTEXT = 50;

/** East Asian letters and emoji take two cells of a terminal, and accents none. */
const cellsOf = (text: string): number =>
  Array.from(
    printable(text)
      .replaceAll(/\p{Mn}/gu, '')
      .replaceAll(/[\p{Emoji_Presentation}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}]/gu, '  '),
  ).length;

/** Two lines: the text around a mistake, and marks under it. `column` counts characters from 1. */
export function pointAt(text: string, column: number, length = 1): string[] {
  const characters = Array.from(text.replaceAll(/\s/g, ' '));
  const start = column - 1;
  const end = start + Math.min(length, CONTEXT);
  const before = (start > CONTEXT ? '…' : '') + characters.slice(Math.max(0, start - CONTEXT), start).join('');
  const mistake = characters.slice(start, end).join('');
  const after = characters.slice(end, end + CONTEXT).join('') + (characters.length > end + CONTEXT ? '…' : '');
  return [`  ${before}${mistake}${after}`, `  ${' '.repeat(cellsOf(before))}${'^'.repeat(cellsOf(mistake) || 1)}`];
}
