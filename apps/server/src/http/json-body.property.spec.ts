import { expect, it } from 'vitest';
import { anyJson, anyText, digits, forSeeds, readOrRefuse, spoil } from '../../../../e2e/support/properties.ts';
import type { Dice, Json } from '../../../../e2e/support/properties.ts';
import { decode, encode } from '../storage/codec.ts';
import { ApiError } from './api-error.ts';
import { parseJsonBody } from './json-body.ts';

/** The value, or the code of its refusal. */
function read(text: string, maxDepth = 100): { value: unknown } | string {
  const result = readOrRefuse(text, ApiError, () => ({ value: parseJsonBody(Buffer.from(text), maxDepth) }));
  return result instanceof ApiError ? result.code : result;
}

/** With white space and escapes wherever JSON allows them. */
function written(dice: Dice, value: Json): string {
  const space = () => dice.pick(['', '', ' ', '\r\n\t']);
  if (typeof value === 'string') {
    const escape = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
    const spell = (character: string) =>
      dice.oneIn(4) ? character.split('').map(escape).join('') : JSON.stringify(character).slice(1, -1);
    return `"${Array.from(value, spell).join('')}"`;
  }
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (Array.isArray(value)) return `[${space()}${value.map((item) => written(dice, item) + space()).join()}]`;
  const fields = Object.entries(value).map(([name, part]) => `${written(dice, name)}${space()}:${written(dice, part)}`);
  return `{${space()}${fields.join()}}`;
}

const partsOf = (value: unknown): unknown[] =>
  typeof value === 'object' && value !== null ? Object.entries(value).flat() : [];
const depthOf = (value: unknown): number =>
  typeof value === 'object' && value !== null ? 1 + Math.max(0, ...partsOf(value).map(depthOf)) : 0;
const leavesOf = (value: unknown): unknown[] => [value, ...partsOf(value).flatMap(leavesOf)];

it('reads a value as it was meant, and it comes back from storage the same', () =>
  forSeeds(1000, (dice) => {
    const value = anyJson(dice);
    const text = written(dice, value);
    expect(JSON.stringify(read(text)), text).toBe(JSON.stringify({ value }));
    for (const format of ['value', 'history'] as const)
      expect(JSON.stringify(decode(format, encode(format, value))), text).toBe(JSON.stringify(value));
  }));

it('refuses exactly what is nested too deeply, whatever brackets its strings hold', () =>
  forSeeds(1000, (dice) => {
    const [value, maxDepth] = [anyJson(dice, 4), 1 + dice.below(4)];
    const text = written(dice, value);
    expect(read(text, maxDepth) === 'JSON_TOO_DEEP', text).toBe(depthOf(value) > maxDepth);
  }));

it('refuses text that cannot be stored, in a name or a value', () =>
  forSeeds(500, (dice) => {
    const bad = anyText(dice) + dice.pick(['\0', '\ud83d', '\ude00']) + anyText(dice);
    const text = written(dice, [anyJson(dice), dice.oneIn(2) ? { [bad]: 1 } : bad, anyJson(dice)]);
    expect(read(text), text).toBe('INVALID_TEXT');
  }));

it('never changes a whole number: it keeps its digits, or refuses it', () =>
  forSeeds(2000, (dice) => {
    const near = (2n ** 53n + BigInt(dice.below(9) - 4)).toString();
    const whole = dice.oneIn(3) ? near : `${1 + dice.below(9)}${digits(dice, 0, 22)}`;
    const point = 1 + dice.below(whole.length);
    const scientific = `${whole.slice(0, point)}.${whole.slice(point)}0${dice.pick(['e', 'E+'])}${whole.length - point}`;
    const text = dice.pick(['', '-']) + dice.pick([whole, `${whole}.0`, scientific, `${whole}00e-2`]);
    const result = read(text);

    if (typeof result === 'string')
      return expect([result, BigInt(whole) > 2n ** 53n]).toEqual(['NUMBER_TOO_LARGE', true]);
    const [mantissa, exponent] = Math.abs(Number(result.value)).toExponential().split('e');
    expect(mantissa.replace('.', '').padEnd(Number(exponent) + 1, '0'), text).toBe(whole);
  }));

it('reads a spoilt body as `JSON.parse` does, unless it says why not', () =>
  forSeeds(1500, (dice) => {
    const spoilt = spoil(dice, written(dice, [anyJson(dice)]), ['\\ud800', '\\u', '[[[[', '-', 'e400', '\\"']);
    const text = Buffer.from(spoilt)
      .toString()
      .replace(/^\ufeff/, '');
    const result = read(text);
    const plain = readOrRefuse(text, SyntaxError, () => ({ value: text.trim() === '' ? {} : JSON.parse(text) }));

    if (plain instanceof SyntaxError) return expect(result, text).toBeTypeOf('string');
    if (typeof result === 'string') return expect(result, text).not.toBe('MALFORMED_JSON');
    const isUnfit = (leaf: unknown) =>
      typeof leaf === 'string'
        ? leaf.includes('\0') || /\p{Surrogate}/u.test(leaf)
        : Math.abs(leaf as number) === Infinity;
    expect(JSON.stringify(result), text).toBe(JSON.stringify(plain));
    expect(leavesOf(result.value).filter((leaf) => typeof leaf !== 'object' && isUnfit(leaf))).toEqual([]);
  }));
