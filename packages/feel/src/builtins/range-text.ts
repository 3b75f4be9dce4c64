import type { Run } from '../run.ts';
import { FeelSyntaxError } from '../syntax/syntax-error.ts';
import { type Token, tokenize, unquote } from '../syntax/tokens.ts';
import { parseDate, parseDateTime, parseDuration, parseTemporal, parseTime, ZONE_STEPS } from '../temporal/parse.ts';
import { order } from '../values/compare.ts';
import { quote } from '../values/format.ts';
import { parseNumber } from '../values/number.ts';
import { Range, type Value } from '../values/value.ts';
import { overload, type Overload, text } from './signature.ts';

/** By the tokens around the string, which is written `"`. */
const READERS = new Map<string, (text: string) => Value | undefined>([
  ['"', (content): Value => content],
  ['@ "', parseTemporal],
  ['date ( " )', parseDate],
  ['time ( " )', parseTime],
  ['date and time ( " )', parseDateTime],
  ['duration ( " )', parseDuration],
]);

/** Only literals may be the ends. Null stands for an end that is left out. */
function readEnd(tokens: Token[]): Value | undefined {
  if (tokens.length === 0) return null;
  const literal = tokens.find(({ kind }) => kind === 'string');
  if (!literal) return tokens.length <= 2 ? parseNumber(tokens.map((token) => token.text).join('')) : undefined;
  return READERS.get(tokens.map((token) => (token === literal ? '"' : token.text)).join(' '))?.(unquote(literal.text));
}

function readRange(tokens: Token[], run: Run): Range | undefined {
  const [opener = '?', closer = '?'] = [tokens[0]?.text, tokens.at(-1)?.text];
  const dots = tokens.findIndex((token) => token.text === '..');
  if (dots < 0 || !'[(]'.includes(opener) || !'])['.includes(closer)) return undefined;
  const [start, end] = [readEnd(tokens.slice(1, dots)), readEnd(tokens.slice(dots + 1, -1))];
  const [startIncluded, endIncluded] = [opener === '[', closer === ']'];
  if (start === undefined || end === undefined || (start === null && end === null)) return undefined;
  if (start === null)
    return startIncluded ? undefined : new Range(null, end, false, endIncluded, endIncluded ? '<=' : '<');
  if (end === null)
    return endIncluded ? undefined : new Range(start, null, startIncluded, false, startIncluded ? '>=' : '>');
  return (order(start, end, run) ?? 1) <= 0 ? new Range(start, end, startIncluded, endIncluded) : undefined;
}

function tokensOf(source: string): Token[] {
  try {
    return tokenize(source);
  } catch (error) {
    if (error instanceof FeelSyntaxError) return [];
    throw error;
  }
}

export const RANGE_FROM_TEXT: Overload = overload('range', [text('from')], (run, from) => {
  run.spend(2 * ZONE_STEPS + 3 * from.length);
  return readRange(tokensOf(from), run) ?? run.warn(`${quote(from)} is not a range. Write it like "[1..10)".`);
});
