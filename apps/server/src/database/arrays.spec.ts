import pg from 'pg';
import { expect, it, onTestFinished } from 'vitest';
import { binaryArray } from './arrays.ts';

const NUMBERS = [
  0,
  1,
  -1,
  2 ** 31,
  2 ** 32,
  -(2 ** 32) - 1,
  2 ** 53 - 1,
  '9007199254740993',
  '-9223372036854775808',
  '9223372036854775807',
];
const TIMES = [
  0,
  Date.UTC(1999, 11, 31, 23, 59, 59, 999),
  Date.UTC(2030, 0, 1, 0, 0, 0, 1),
  Date.UTC(9999, 11, 31, 0, 0, 0, 7),
];
const TEXTS = ['', 'plain', 'café', '€'.repeat(40), '€'.repeat(41), 'a😀', 'x'.repeat(5000)];

it('arrays reach PostgreSQL as they are', async () => {
  const client = new pg.Client(process.env.MILLRACE_TEST_CLUSTER_URL);
  await client.connect();
  onTestFinished(() => client.end());
  const echo = async (type, values) =>
    (await client.query(`SELECT unnest($1::${type}[]) AS value`, [binaryArray(type, [...values, null])])).rows.map(
      ({ value }) => value,
    );

  expect(await echo('bigint', NUMBERS)).toEqual([...NUMBERS.map(String), null]);
  expect(await echo('timestamptz', TIMES)).toEqual([...TIMES.map((time) => new Date(time)), null]);
  expect(await echo('text', TEXTS)).toEqual([...TEXTS, null]);
  expect(await echo('jsonb', [[], TEXTS, ['é']])).toEqual([[], TEXTS, ['é'], null]);
});
