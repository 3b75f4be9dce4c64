import { expect, it } from 'vitest';
import { compile, readingsOf } from './index.ts';

it.each([
  ['sum(order.lines.price) * rate', ['order.lines.price', 'rate']],
  ['for a in a return a + b', ['a', 'b']],
  ['{ net: gross - tax, twice: net * 2 }', ['gross', 'tax']],
  ['lines[item.price > limit].sku', ['lines', 'limit']],
  ['function(x) x + y', ['y']],
  ['string length(`first-name`) + now().year', ['first-name']],
])('finds the variables of %s', (source, paths) => {
  expect(readingsOf(compile(source)).map(({ path }) => path.join('.'))).toEqual(paths);
});

it('tells what a condition expects of each', () => {
  expect(readingsOf(compile('ok and size between 1 and 5 and "a" != kind'), 'condition')).toMatchObject([
    { type: 'boolean' },
    { type: 'number' },
    { type: 'string', texts: ['a'] },
  ]);
});
