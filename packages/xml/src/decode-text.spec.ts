import { describe, expect, it } from 'vitest';
import { decodeText } from './decode-text.ts';

const file = (encoding: string, name = 'Größe'): string =>
  `<?xml version="1.0" encoding="${encoding}"?><a n="${name}"/>`;
const utf16le = (text: string): Buffer => Buffer.from(text, 'utf16le');
const utf16be = (text: string): Buffer => utf16le(text).swap16();
const latin1 = (text: string): Buffer => Buffer.from(text, 'latin1');
const utf8 = (text: string): Buffer => Buffer.from(text);

describe('decodeText', () => {
  describe.each(['UTF-8', 'UTF-16', 'ISO-8859-1', 'windows-1252', 'US-ASCII'])(
    'a file that declares %s',
    (declared) => {
      const text = file(declared);
      it.each([
        ['UTF-8', utf8(text)],
        ['UTF-8 with a mark', utf8(`\uFEFF${text}`)],
        ['UTF-16LE', utf16le(text)],
        ['UTF-16LE with a mark', utf16le(`\uFEFF${text}`)],
        ['UTF-16BE', utf16be(text)],
        ['UTF-16BE with a mark', utf16be(`\uFEFF${text}`)],
        ['Latin-1', latin1(text)],
        ['a string with a mark', `\uFEFF${text}`],
      ])('is read when saved as %s', (_, content) => {
        expect(decodeText(content)).toBe(text);
      });
    },
  );

  it('reads the characters that Windows-1252 adds to Latin-1', () => {
    expect(decodeText(latin1('<a>\x80 \x93x\x94 \x9F</a>'))).toBe('<a>€ “x” Ÿ</a>');
  });

  it.each([
    ['windows-1251', '\xC4\xE0', 'Да'],
    ['ISO-8859-15', '\xA4', '€'],
    ['Shift_JIS', '\x93\xFA\x96\x7B', '日本'],
    ['ISO-2022-JP', '\x1B$BF|K\\\x1B(B', '日本'],
  ])('follows a declaration of %s', (encoding, bytes, name) => {
    expect(decodeText(latin1(file(encoding, bytes)))).toBe(file(encoding, name));
  });

  it('gives no text for no bytes', () => {
    expect(decodeText(new Uint8Array())).toBe('');
  });

  it.each([
    ['an unknown encoding', latin1(file('klingon')), /"klingon"/],
    ['UTF-16 that is cut short', utf16le('<a/>').subarray(0, 7), /utf-16le/],
    ['UTF-32', Uint8Array.of(0xff, 0xfe, 0, 0, 0x3c, 0, 0, 0), /UTF-32/],
    ['UTF-8 with a stray Latin-1 byte', Buffer.concat([utf8('<a>ö\n'), latin1('ö</a>')]), /mixes UTF-8/],
  ])('refuses %s', (_, bytes, cause) => {
    expect(() => decodeText(bytes)).toThrow(cause);
  });
});
