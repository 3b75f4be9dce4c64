import { builtInNames } from '../builtins/index.ts';

const MAX_SUGGESTIONS = 4;

/** The built-in names that are nearest, as a whole or by one of their words. None if all are far. */
export function nearestBuiltIns(name: string): string[] {
  const wanted = name.toLowerCase().replace(/[ _]/g, '');
  const limit = Math.min(3, Math.floor(wanted.length / 3));
  const distanceTo = (text: string): number => {
    const edits = Math.abs(text.length - wanted.length) > limit ? Infinity : editsBetween(wanted, text);
    return edits > limit ? Infinity : edits;
  };
  const scored = [...builtInNames()].map((builtIn) => {
    const words = builtIn.split(' ');
    return { builtIn, score: Math.min(distanceTo(words.join('')), ...words.map((word) => distanceTo(word) + 0.5)) };
  });
  const best = Math.min(...scored.map(({ score }) => score));
  if (best === Infinity) return [];
  return scored.flatMap(({ builtIn, score }) => (score === best ? [builtIn] : [])).slice(0, MAX_SUGGESTIONS);
}

/** Letters added, dropped, changed, or swapped with their neighbour. */
function editsBetween(from: string, to: string): number {
  let earlier: number[] = [];
  let last = Array.from({ length: to.length + 1 }, (_, index) => index);
  for (let row = 1; row <= from.length; row++) {
    const next = [row];
    for (let column = 1; column <= to.length; column++) {
      const changed = (last[column - 1] ?? 0) + (from[row - 1] === to[column - 1] ? 0 : 1);
      const isSwap = from[row - 1] === to[column - 2] && from[row - 2] === to[column - 1];
      const swapped = isSwap ? (earlier[column - 2] ?? Infinity) + 1 : Infinity;
      next.push(Math.min(changed, swapped, (last[column] ?? 0) + 1, (next[column - 1] ?? 0) + 1));
    }
    [earlier, last] = [last, next];
  }
  return last[to.length] ?? 0;
}
