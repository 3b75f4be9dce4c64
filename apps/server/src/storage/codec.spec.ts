import { createHash } from 'node:crypto';
import { describe, expect, it } from 'vitest';
import { decode, decodeBytes, encode } from './codec.ts';
import { COMMON, COMMONEST } from './phrases.ts';

const PHRASES = [...COMMONEST, ...COMMON];

const ENTRY = {
  command: { type: 'CompleteJob', by: 'worker' },
  events: [
    {
      type: 'JobCompleted',
      serial: 1,
      elementId: 'pay',
      attempt: 1,
      worker: 'w',
      leasedAt: 5,
      variables: { paid: true },
    },
    { type: 'VariablesSet', activation: 0, elementId: 'order', variables: { paid: true }, setBy: 'pay' },
    { type: 'ElementCompleted', activation: 5, elementId: 'pay' },
  ],
};

describe('the phrases', () => {
  it('never change, since stored bytes refer to them', () => {
    expect(createHash('sha256').update(JSON.stringify(PHRASES)).digest('hex')).toBe(
      '6ee051af0d3c2ffd5893475dd92feaab5551a59f768d07a8b79227f001d00cfe',
    );
  });

  it('each have a code, which is no longer than they are', () => {
    expect(COMMONEST.length).toBeLessThan(32);
    expect(COMMON.length).toBeLessThanOrEqual(256);
    expect(PHRASES.filter((phrase) => !/^[ -~]{2,}$/.test(phrase))).toEqual([]);
  });
});

describe('a history row', () => {
  it('takes less than a third of its JSON', () => {
    expect(encode('history', ENTRY).length).toBeLessThan(JSON.stringify(ENTRY).length / 3);
  });

  it.each([
    ['an entry', ENTRY],
    [
      'every phrase and every beginning of one',
      PHRASES.flatMap((phrase) => Array.from(phrase, (_, end) => phrase.slice(0, end + 1))),
    ],
    [
      'every character',
      Array.from({ length: 0x11_00_00 / 17 }, (_, code) => String.fromCodePoint(code < 300 ? code : code * 17)).join(
        '',
      ),
    ],
    ['odd names', JSON.parse('{"__proto__":{"type":"x"},"":null,"\\u001f":"\\ud800"}')],
    ['more than the scratch space holds', Array.from({ length: 2000 }, () => ENTRY)],
    ['a bare value', 7],
  ])('is read back as it was: %s', (_, value) => {
    const stored = encode('history', value);
    encode('history', 'another row, which must not disturb it');
    expect(JSON.stringify(decode('history', stored))).toBe(JSON.stringify(value));
  });

  it('is also read if it was stored plain', () => {
    expect(decode('history', encode('value', ENTRY))).toEqual(ENTRY);
  });

  it.each([[[1, 1, 0, 0x1f]], [[1, 1, 0, 0x1f, 0xff]], [[1, 2, 0, 0x37]], [[2, 1, 0, 0x37]], [[]]])(
    'is refused if it is damaged or too new: %j',
    (bytes) => {
      expect(() => decode('history', Buffer.from(bytes))).toThrow('damaged');
    },
  );

  it('is never taken for a file', () => {
    expect(() => decodeBytes('file', encode('history', ENTRY))).toThrow('damaged');
  });
});
