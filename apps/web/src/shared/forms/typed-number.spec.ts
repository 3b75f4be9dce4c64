import { expect, it } from 'vitest';
import { typedNumber } from './typed-number.ts';

it.each([
  [' 1250.50 ', 1250.5],
  ['-.5', -0.5],
  ['0', 0],
  ['1e3', 1000],
  ['1,250', 'notANumber'],
  ['', 'notANumber'],
  ['0x10', 'notANumber'],
  ['9007199254740993', 'tooPrecise'],
  ['0.12345678901234567891', 'tooPrecise'],
])('reads %j as %s', (text, expected) => expect(typedNumber(text)).toBe(expected));
