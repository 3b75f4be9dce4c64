import { expect, it } from 'vitest';
import { encodeJson } from './encode-json.ts';

const circle: Record<string, unknown> = {};
circle.self = circle;

it.each([
  [{ total: Number.NaN }, 'input.total is NaN'],
  [{ id: 2 ** 53 }, 'input.id is 9007199254740992, an integer too long'],
  [{ id: 1n }, 'input.id is a BigInt'],
  [{ lines: [1, undefined] }, 'input.lines[1] is of the type undefined'],
  [{ tags: new Set([1]) }, 'input.tags is of the type Set'],
  [{ later: Promise.resolve(1) }, 'input.later is of the type Promise'],
  [{ file: Buffer.from('a') }, 'input.file is binary data'],
  [{ at: new Date('never') }, 'input.at is an invalid Date'],
  [circle, 'input.self contains itself'],
  [JSON.parse('['.repeat(2000) + ']'.repeat(2000)), 'is nested too deeply'],
])('refuses a value that would not arrive as it is (%#)', (input, message) => {
  expect(() => encodeJson({ input })).toThrow(message);
});

it('writes dates, class instances, repeated objects and absent properties as JSON does', () => {
  class Line {
    sku = 'a';
  }
  const line = new Line();

  const text = encodeJson({ at: new Date(0), lines: [line, line], note: undefined, id: 2 ** 53 - 1 });

  expect(text).toBe('{"at":"1970-01-01T00:00:00.000Z","lines":[{"sku":"a"},{"sku":"a"}],"id":9007199254740991}');
});
