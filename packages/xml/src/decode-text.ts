import { XmlError } from './xml-error.ts';

type WideEncoding = 'utf-16le' | 'utf-16be';

const DECLARATION_BYTES = 256;
const REPLACEMENT = '\uFFFD';

/** What Windows-1252 has at 0x80 to 0x9F. Some releases of Node decode these bytes as control characters instead. */
const WINDOWS_1252_EXTRAS = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8DŽ\x8F\x90‘’“”•–—˜™š›œ\x9DžŸ';

/**
 * Gives a file's text, without a byte order mark. The bytes outrank the XML declaration, which editors leave as it
 * was when they save in another encoding. Throws `XmlError` if the bytes fit no encoding.
 */
export function decodeText(content: Uint8Array | string): string {
  const text = typeof content === 'string' ? content : decodeBytes(content);
  return text.replace(/^\uFEFF+/, '');
}

function decodeBytes(bytes: Uint8Array): string {
  if (isUtf32(bytes)) throw unreadable('The file is saved as UTF-32, which is not supported.');
  const wide = wideEncodingOf(bytes);
  if (wide) return decodeAs(wide, bytes);

  const declared = declaredEncodingOf(bytes);
  // This one encoding keeps to seven bits, so it would pass for UTF-8.
  if (declared?.toLowerCase() === 'iso-2022-jp') return decodeAs(declared, bytes);
  const utf8 = tryDecode('utf-8', bytes);
  if (utf8 !== undefined) return utf8;
  if (declared !== undefined && !/^(utf|ucs|unicode)/i.test(declared)) return decodeAs(declared, bytes);

  refuseDamagedUtf8(bytes);
  return decodeAs('windows-1252', bytes);
}

function isUtf32([a, b, c, d]: Uint8Array): boolean {
  const littleEndian = c === 0 && d === 0 && ((a === 0xff && b === 0xfe) || (a === 0x3c && b === 0));
  const bigEndian = a === 0 && b === 0 && ((c === 0xfe && d === 0xff) || (c === 0 && d === 0x3c));
  return littleEndian || bigEndian;
}

/** Without a mark, UTF-16 shows in the zero half of the first character, which is ASCII in XML and in JSON. */
function wideEncodingOf([first, second]: Uint8Array): WideEncoding | undefined {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return 'utf-16be';
  return undefined;
}

function declaredEncodingOf(bytes: Uint8Array): string | undefined {
  const head = String.fromCharCode(...bytes.subarray(0, DECLARATION_BYTES));
  return /^\s*<\?xml[^>]*?encoding\s*=\s*["']\s*([\w.:-]+)/.exec(head)?.[1];
}

function tryDecode(encoding: string, bytes: Uint8Array): string | undefined {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    const text = decoder.decode(bytes);
    if (decoder.encoding !== 'windows-1252') return text;
    return text.replace(/[\x80-\x9F]/g, (control) => WINDOWS_1252_EXTRAS.charAt(control.charCodeAt(0) - 0x80));
  } catch {
    return undefined;
  }
}

function decodeAs(encoding: string, bytes: Uint8Array): string {
  const text = tryDecode(encoding, bytes);
  if (text === undefined) throw unreadable(`The file cannot be read in its encoding, "${encoding}".`);
  return text;
}

/** Reading such a file as Windows-1252 would garble its good characters without a word. */
function refuseDamagedUtf8(bytes: Uint8Array): void {
  const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
  if (!/[\u0080-\uFFFC]/.test(text)) return;
  const line = text.slice(0, text.indexOf(REPLACEMENT)).split('\n').length;
  throw unreadable('The file mixes UTF-8 with bytes in another encoding. Retype the damaged characters.', line);
}

function unreadable(cause: string, line?: number): XmlError {
  return new XmlError('XML_ENCODING', `${cause} Save it as UTF-8.`, line);
}
