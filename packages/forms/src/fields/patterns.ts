import { type Evaluator, TooCostly } from '../expressions/evaluator.ts';

/**
 * `validate.pattern` is a JavaScript pattern, but a native RegExp cannot be stopped. So it is translated for FEEL's
 * matcher, which has a budget. The native engine only tells which characters a single class or escape stands for.
 */
const TOKEN =
  /(\((?:\?(?:[:=!]|<[=!]|<[^>]+>))?|[)|^$*+?]|\{\d+(?:,\d*)?\}|\\[bB]|\\[1-9]\d*|\\k<[^>]+>)|\[(?:\\[^]|[^\\\]])*\]|\\(?:x[\da-fA-F]{2}|u[\da-fA-F]{4}|c[a-zA-Z]|0[0-7]{0,2}|[^c])|[^]/g;

export const MAX_PATTERN_LENGTH = 2000;
const MAX_CACHED = 500;
const [FIRST_SURROGATE, LAST_SURROGATE, SURROGATE_SHIFT] = [0xd800, 0xdfff, 0xf0000];

const translations = new Map<string, string | undefined>();
let everyUnit: string | undefined;

const escaped = (codePoint: number): string => `\\x{${codePoint.toString(16)}}`;

/** JavaScript matches UTF-16 units and FEEL code points, so each surrogate moves to a code point of its own. */
function rangeOf(first: number, last: number): string {
  const parts = [
    [first, Math.min(last, FIRST_SURROGATE - 1), 0],
    [Math.max(first, FIRST_SURROGATE), Math.min(last, LAST_SURROGATE), SURROGATE_SHIFT],
    [Math.max(first, LAST_SURROGATE + 1), last, 0],
  ] as const;
  return parts
    .map(([from, to, shift]) => (from > to ? '' : `${escaped(from + shift)}-${escaped(to + shift)}`))
    .join('');
}

function classOf(atom: string): string {
  if (/^\w$/.test(atom)) return atom;
  if (atom.length === 1 && atom !== '.') return `[${rangeOf(atom.charCodeAt(0), atom.charCodeAt(0))}]`;
  everyUnit ??= Array.from({ length: 0x10000 }, (_, unit) => String.fromCharCode(unit)).join('');
  const runs = [...everyUnit.matchAll(new RegExp(`${atom}+`, 'g'))];
  return `[${runs.map((run) => rangeOf(run.index, run.index + run[0].length - 1)).join('') || escaped(0x10ffff)}]`;
}

function translate(pattern: string): string | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) return undefined;
  try {
    RegExp(pattern);
  } catch {
    return undefined;
  }
  return pattern.replaceAll(TOKEN, (token, structure: string | undefined) => structure ?? classOf(token));
}

/** Undefined if the pattern is not valid, or takes too long on this text. */
export function matchesPattern(pattern: string, text: string, evaluator: Evaluator): boolean | undefined {
  if (!translations.has(pattern)) {
    if (translations.size >= MAX_CACHED) translations.clear();
    translations.set(pattern, translate(pattern));
  }
  const translation = translations.get(pattern);
  if (translation === undefined) return undefined;
  const input = text.replaceAll(/[\ud800-\udfff]/g, (unit) =>
    String.fromCodePoint(unit.charCodeAt(0) + SURROGATE_SHIFT),
  );
  try {
    const matches = evaluator.run('matches(input, pattern)', { input, pattern: translation });
    return typeof matches === 'boolean' ? matches : undefined;
  } catch (error) {
    if (error instanceof TooCostly) return undefined;
    throw error;
  }
}
