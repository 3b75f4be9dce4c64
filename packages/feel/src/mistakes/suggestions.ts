import { builtInNames } from '../builtins/index.ts';
import { editsBetween } from './edits.ts';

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
