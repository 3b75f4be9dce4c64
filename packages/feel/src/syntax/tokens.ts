import { FeelSyntaxError } from './syntax-error.ts';

export interface Token {
  kind: 'word' | 'number' | 'string' | 'backtick' | 'symbol';
  text: string;
  from: number;
  to: number;
}

const NAME_START =
  '?A-Z_a-z\\u00c0-\\u00d6\\u00d8-\\u00f6\\u00f8-\\u02ff\\u0370-\\u037d\\u037f-\\u167f\\u1681-\\u1fff\\u200c-\\u200d' +
  '\\u2070-\\u218f\\u2c00-\\u2fef\\u3001-\\udfff\\uf900-\\ufdcf\\ufdf0-\\ufefe\\uff00-\\ufffd';
const WORD = new RegExp(`[${NAME_START}][\\u0300-\\u036f${NAME_START}0-9\\u00b7\\u203f\\u2040]*`, 'y');
const NUMBER = /(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][+-]?\d+)?/y;
const SYMBOL = /\.\.|\*\*|[^]/y;
const SPACE = /[\s\u0085\u180e\u200b]+/y;
const LINE_COMMENT = /\/\/[^\n\r]*/y;

/** Splits source into tokens, without its spaces and comments. */
export function tokenize(source: string): Token[] {
  const tokens: Token[] = [];
  for (let from = skipBlanks(source, 0); from < source.length;) {
    const [kind, to] = scanToken(source, from);
    tokens.push({ kind, text: source.slice(from, to), from, to });
    from = skipBlanks(source, to);
  }
  return tokens;
}

function scanToken(source: string, from: number): [Token['kind'], number] {
  if (source[from] === '"') return ['string', endOfString(source, from)];
  if (source[from] === '`') return ['backtick', endOf(source, from, 1, '`', 'name')];
  const wordEnd = matchEnd(WORD, source, from);
  if (wordEnd > from) return ['word', wordEnd];
  const numberEnd = matchEnd(NUMBER, source, from);
  return numberEnd > from ? ['number', numberEnd] : ['symbol', matchEnd(SYMBOL, source, from)];
}

function skipBlanks(source: string, from: number): number {
  for (let at = from; ;) {
    const next = source.startsWith('/*', at)
      ? endOf(source, at, 2, '*/', 'comment')
      : matchEnd(LINE_COMMENT, source, matchEnd(SPACE, source, at));
    if (next === at) return at;
    at = next;
  }
}

function matchEnd(pattern: RegExp, source: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.test(source) ? pattern.lastIndex : from;
}

function endOf(source: string, from: number, openerLength: number, closer: string, what: string): number {
  const index = source.indexOf(closer, from + openerLength);
  if (index < 0) throw unclosed(what, closer, from);
  return index + closer.length;
}

function endOfString(source: string, from: number): number {
  for (let at = from + 1; at < source.length; at++) {
    if (source[at] === '"') return at + 1;
    if (source[at] === '\\') at++;
  }
  throw unclosed('string', '"', from);
}

function unclosed(what: string, closer: string, from: number): FeelSyntaxError {
  return new FeelSyntaxError(`The ${what} at character ${from + 1} never ends. Close it with ${closer}.`, from);
}

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', '"': '"', "'": "'", '\\': '\\' };

/** The text of a string literal. An unknown escape stays as it is, so that "\d" is a usable pattern. */
export function unquote(literal: string): string {
  return literal.slice(1, -1).replace(/\\(?:u[\da-fA-F]{4}|U[\da-fA-F]{6}|[nrt"'\\])/g, (escape: string): string => {
    if (escape.length === 2) return ESCAPES[escape.charAt(1)] ?? escape;
    const codePoint = Number.parseInt(escape.slice(2), 16);
    return codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : escape;
  });
}
