import { invalid, type ApiError } from './api-error.ts';

const utf8 = new TextDecoder('utf-8', { fatal: true });
const LARGEST_EXACT = 2n ** 53n;
const NUMBER = /-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
const LONE_SURROGATE = /\p{Surrogate}/u;

const abridge = (text: string): string => (text.length > 40 ? `${text.slice(0, 40)}…` : text);

/** Text that PostgreSQL cannot store, or would store as other text. */
export function checkText(text: string, where: string): void {
  const fault = text.includes('\0')
    ? 'a NUL character (\\u0000)'
    : LONE_SURROGATE.test(text) && 'half a surrogate pair';
  if (!fault) return;
  throw invalid('INVALID_TEXT', `${where} holds ${fault}. Remove it, or send binary data as base64.`);
}

const significantDigits = (literal: string): string => literal.replaceAll(/e.*|\D/gi, '').replaceAll(/^0+|0+$/g, '');

function isKeptExactly(literal: string): boolean {
  const whole = /^-?(\d+)(?:\.\d+)?$/.exec(literal)?.[1];
  if (whole !== undefined) return whole.length <= 16 && BigInt(whole) <= LARGEST_EXACT;
  // An exponent says that it is a floating-point number, which may be large as long as none of its digits is lost.
  const size = Math.abs(Number(literal));
  return (
    size < 2 ** 53 ||
    (literal.length < 400 && size < Infinity && significantDigits(literal) === significantDigits(String(size)))
  );
}

function checkNumber(literal: string): void {
  if (isKeptExactly(literal)) return;
  throw invalid(
    'NUMBER_TOO_LARGE',
    `The number ${abridge(literal)} is too large to keep exactly. Send it as a string.`,
  );
}

/** The position after the quote that closes the string. */
function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end + 1;
  }
  return text.length;
}

/** Finds what `JSON.parse` would round, let through or overflow the stack on, before it runs. */
function scan(text: string, maxDepth: number): void {
  const hasOddEscape = /\\u(?:0000|d[89a-f])/i.test(text);
  let depth = 0;
  for (let at = 0; at < text.length;) {
    const start = at;
    const char = text.charAt(at++);
    if (char === '"') {
      at = endOfString(text, at);
      if (!hasOddEscape) continue;
      const literal = text.slice(start, at);
      checkText(JSON.parse(literal) as string, `The string ${abridge(literal)}`);
    } else if (char === '}' || char === ']') depth--;
    else if (char === '{' || char === '[') {
      if (++depth <= maxDepth) continue;
      throw invalid('JSON_TOO_DEEP', `The JSON is nested past the limit of ${maxDepth} levels. Flatten it.`);
    } else if (char === '-' || (char >= '0' && char <= '9')) {
      NUMBER.lastIndex = start;
      if (!NUMBER.test(text)) continue;
      at = NUMBER.lastIndex;
      const literal = text.slice(start, at);
      if (literal.length > 15 || /e/i.test(literal)) checkNumber(literal);
    }
  }
}

const malformed = (cause: string): ApiError =>
  invalid('MALFORMED_JSON', `The body is not valid JSON: ${cause}. Correct it, and send it again.`);

function decode(bytes: Buffer): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw malformed('it is not in UTF-8');
  }
}

/** An empty body is an empty object. */
export function parseJsonBody(bytes: Buffer, maxDepth: number): unknown {
  const text = decode(bytes);
  if (text.trim() === '') return {};
  try {
    scan(text, maxDepth);
    return JSON.parse(text);
  } catch (error) {
    throw error instanceof SyntaxError ? malformed(error.message) : error;
  }
}
