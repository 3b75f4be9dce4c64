import { describe, expect, it, vi } from 'vitest';
import { z } from 'zod';
import { BpmnError, JobFailure } from './job-errors.ts';
import type { Schema } from './standard-schema.ts';
import { typedHandler } from './typed-handler.ts';
import { answersOf } from './worker.fixture.ts';

const input = z.object({ items: z.array(z.object({ price: z.number() })), currency: z.string().default('EUR') });
const output = z.object({ receipt: z.string() });
const job = { variables: { items: [{ price: 40 }], other: true } };
const schemaOf = (validate: Schema['~standard']['validate']): Schema => ({ '~standard': { version: 1, validate } });

it('gives the handler what the input schema gives, and records what the output schema gives', async () => {
  const handler = typedHandler({ input, output }, ({ variables }) => ({
    receipt: JSON.stringify(variables),
    secret: 1,
  }));

  expect(await answersOf(handler, { job })).toEqual([
    { call: 'complete', leaseToken: 'token', variables: { receipt: '{"items":[{"price":40}],"currency":"EUR"}' } },
  ]);
});

describe('invalid input', () => {
  it('fails for good, names each field, and never reaches the handler', async () => {
    const handler = vi.fn();

    const answers = await answersOf(typedHandler({ input }, handler), {
      job: { variables: { items: [{ price: '40' }], currency: 1 } },
    });

    const message = expect.stringMatching(
      /^The input of "charge" is invalid: items\[0]\.price: .*number.*; currency: /,
    );
    expect(answers).toMatchObject([
      { call: 'fail', errorType: 'InvalidInput', retryable: false, effect: 'absent', message },
    ]);
    expect(handler).not.toHaveBeenCalled();
  });

  it('is found by a schema that answers later, with objects as the steps of its paths', async () => {
    const issues = Array.from({ length: 12 }, (_, key) => ({ message: 'Taken', path: [{ key: 'a b' }, { key }] }));

    const answers = await answersOf(typedHandler({ input: schemaOf(async () => ({ issues })) }, vi.fn()));

    expect(answers).toMatchObject([{ message: expect.stringContaining('["a b"][9]: Taken; and 2 more. Correct') }]);
  });
});

describe('after the handler has acted, the effect is unknown', () => {
  it.each([
    ['a wrong field', output, 'receipt: '],
    [
      'a check that answers later',
      z.unknown().refine(async () => false, 'No such receipt'),
      'invalid: No such receipt.',
    ],
    [
      'a schema that throws',
      schemaOf(() => Promise.reject(new JobFailure('Down', { effect: 'absent' }))),
      'could not be checked: Down',
    ],
  ])('for %s', async (_, schema, words) => {
    const answers = await answersOf(typedHandler({ output: schema }, () => ({ receipt: 1 })));

    const message = expect.stringContaining(words);
    expect(answers).toMatchObject([
      { call: 'fail', errorType: 'InvalidOutput', retryable: false, effect: 'unknown', message },
    ]);
  });

  it.each([[[1]], [{ id: 1n }]])('for a result that cannot be recorded (case %#)', async (result) => {
    expect(await answersOf(() => result)).toMatchObject([{ errorType: 'InvalidResult', effect: 'unknown' }]);
  });
});

it.each([
  [new BpmnError('Declined'), { call: 'throw', code: 'Declined' }],
  [new JobFailure('Refused', { effect: 'absent' }), { call: 'fail', effect: 'absent' }],
])("passes on the handler's own %s", async (error, answer) => {
  expect(
    await answersOf(
      typedHandler({ input, output }, () => Promise.reject(error)),
      { job },
    ),
  ).toMatchObject([answer]);
});

it.each([
  [{ input: { total: 'number' } }, vi.fn(), 'input must be a Standard Schema'],
  [input, vi.fn(), 'needs a schema'],
  [{ input }, undefined, 'needs a function'],
])('refuses wrong arguments (case %#)', (schemas, handler, words) => {
  expect(() => typedHandler(schemas, handler)).toThrow(words);
});
