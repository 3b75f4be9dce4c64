import { type Cursor, MAX_PATTERN_NESTING, PatternError } from './pattern.ts';

const XML_NAME_START = '\\p{L}_:';
const SHORTHANDS = new Map([
  ['d', '0-9'],
  ['s', ' \\t-\\r'],
  ['w', 'A-Za-z0-9_'],
  ['i', XML_NAME_START],
  ['c', `${XML_NAME_START}\\p{Nd}\\p{M}.\\-\\u{b7}`],
]);
const CONTROLS = new Map([
  ['n', 10],
  ['r', 13],
  ['t', 9],
  ['f', 12],
]);

/** Unicode blocks, which JavaScript lacks, and Java's POSIX classes. */
const NAMED_SETS = new Map([
  ['IsBasicLatin', '\\u{0}-\\u{7f}'],
  ['IsLatin-1Supplement', '\\u{80}-\\u{ff}'],
  ['IsLatinExtended-A', '\\u{100}-\\u{17f}'],
  ['IsLatinExtended-B', '\\u{180}-\\u{24f}'],
  ['IsGeneralPunctuation', '\\u{2000}-\\u{206f}'],
  ['IsCurrencySymbols', '\\u{20a0}-\\u{20cf}'],
  ['IsCJKUnifiedIdeographs', '\\u{4e00}-\\u{9fff}'],
  ['Alpha', 'A-Za-z'],
  ['Alnum', 'A-Za-z0-9'],
  ['Digit', '0-9'],
  ['Lower', 'a-z'],
  ['Upper', 'A-Z'],
  ['Space', ' \\t-\\r'],
  ['Punct', '\\u{21}-\\u{2f}\\u{3a}-\\u{40}\\u{5b}-\\u{60}\\u{7b}-\\u{7e}'],
]);

export function literalClass(codePoint: number): string {
  return `\\u{${codePoint.toString(16)}}`;
}

/** Reads what follows a backslash: one code point, or the source of a class. */
export function readEscape(cursor: Cursor): number | string {
  const letter = cursor.next();
  const shorthand = SHORTHANDS.get(letter.toLowerCase());
  const negation = letter === letter.toLowerCase() ? '' : '^';
  if (shorthand !== undefined && /^[a-z]$/i.test(letter)) return `[${negation}${shorthand}]`;
  if (letter === 'p' || letter === 'P') return `[${negation}${readProperty(cursor)}]`;
  if (letter === 'x' || letter === 'u') return readHexadecimal(cursor, letter === 'x' ? 2 : 4);
  const codePoint = CONTROLS.get(letter) ?? (/[A-Za-z0-9]/.test(letter) ? undefined : letter.codePointAt(0));
  if (codePoint === undefined) throw new PatternError(`\\${letter} means nothing here`);
  return codePoint;
}

function readProperty(cursor: Cursor): string {
  const name = cursor.accept('{') ? cursor.until('}') : cursor.next();
  const set = NAMED_SETS.get(name);
  if (set !== undefined) return set;
  if (/^[A-Z][a-z]?$/.test(name)) return `\\p{${name}}`;
  if (/^Is[A-Za-z]{1,30}$/.test(name)) return `\\p{Script=${name.slice(2)}}`;
  throw new PatternError('it names a character property that does not exist');
}

function readHexadecimal(cursor: Cursor, length: number): number {
  const digits = cursor.accept('{') ? cursor.until('}') : Array.from({ length }, () => cursor.next()).join('');
  const codePoint = /^[\da-f]{1,6}$/i.test(digits) ? Number.parseInt(digits, 16) : Infinity;
  if (codePoint > 0x10ffff) throw new PatternError('a character code is not hexadecimal');
  return codePoint;
}

/** Reads what follows `[`, with XPath's subtraction `[a-z-[aeiou]]` and Java's intersection `[a-z&&[^aeiou]]`. */
export function readClass(cursor: Cursor, depth: number = 0): string {
  if (depth > MAX_PATTERN_NESTING) throw new PatternError('it nests too deeply');
  let source = cursor.accept('^') ? '[^' : '[';
  for (let isFirst = true; isFirst || !cursor.accept(']'); isFirst = false) {
    const operator = isFirst ? '' : cursor.accept('-[') ? '--' : cursor.accept('&&[') ? '&&' : '';
    if (operator !== '') source = `[[${source}]${operator}${readClass(cursor, depth + 1)}]`;
    else source += readClassMember(cursor);
  }
  return `${source}]`;
}

function readClassMember(cursor: Cursor): string {
  const first = readClassCharacter(cursor);
  if (typeof first === 'string') return first;
  if (cursor.peek() !== '-' || cursor.peek(1) === ']' || cursor.peek(1) === '[') return literalClass(first);
  cursor.next();
  const last = readClassCharacter(cursor);
  if (typeof last === 'string' || last < first) throw new PatternError('a range of characters runs backwards');
  return `${literalClass(first)}-${literalClass(last)}`;
}

function readClassCharacter(cursor: Cursor): number | string {
  return cursor.accept('\\') ? readEscape(cursor) : (cursor.next().codePointAt(0) ?? 0);
}
