import { expect, it } from 'vitest';
import { csvOf } from './csv.ts';

async function linesOf(...pages: (string | number | null)[][]) {
  let text = '';
  async function* each() {
    yield* await Promise.resolve(pages);
  }
  for await (const chunk of csvOf({ value: (value: string | number | null) => value }, each())) text += chunk;
  return text;
}

it('has headings once, even with no rows', async () => {
  expect(await linesOf([])).toBe('\uFEFF"value"\r\n');
  expect(await linesOf([-1], [null])).toBe('\uFEFF"value"\r\n-1\r\n\r\n');
});

it.each(['=1+1', '+1', '-1', '@SUM(A1)', '\t=1', '  =1', '\n=1', '＝1'])(
  'keeps %j from being a formula',
  async (text) => {
    expect(await linesOf([text])).toContain(`"'${text}"`);
  },
);

it('keeps quotes, separators and line breaks inside their cell', async () => {
  expect(await linesOf(['a "b", c;d\ne'])).toContain('"a ""b"", c;d\ne"\r\n');
});
