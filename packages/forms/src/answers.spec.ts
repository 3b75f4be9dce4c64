import type { JsonObject } from '@millrace/feel';
import { expect, it } from 'vitest';
import { answerIn, answersOf } from './answers.ts';
import { choices, field, formOf, hiddenIf, REQUIRED } from './forms.fixture.ts';

const DECISION = field('radio', 'review.verdict', { ...choices('pay', 'refuse'), ...REQUIRED });
const labels = (...components: JsonObject[]) => answersOf(formOf(...components)).map(({ label }) => label);

it('gives what to submit for each answer, and names the one given', () => {
  const schema = formOf(
    field('number', 'amount', { readonly: true, ...REQUIRED }),
    DECISION,
    field('textarea', 'remark'),
  );
  expect(answersOf(schema)).toEqual([
    { label: 'pay', variables: { review: { verdict: 'pay' } } },
    { label: 'refuse', variables: { review: { verdict: 'refuse' } } },
  ]);
  expect([answerIn(schema, { review: { verdict: 'refuse' } }), answerIn(schema, {})]).toEqual(['refuse', undefined]);
});

it('says Approve only where true means that', () => {
  expect(labels(field('checkbox', 'managerApproved'), field('checkbox', 'urgent'))).toEqual(['Approve', 'Reject']);
  for (const key of ['rejected', 'needsApproval', 'not_approved'])
    expect(labels(field('checkbox', key))).toEqual(['Yes', 'No']);
});

it('leaves out an answer that needs more', () => {
  expect(
    labels(DECISION, field('textarea', 'why', { ...REQUIRED, ...hiddenIf('=review.verdict != "refuse"') })),
  ).toEqual(['pay']);
  expect(labels(DECISION, field('textarea', 'why', REQUIRED))).toEqual([]);
});

it('has none for a form that is no simple approval', () => {
  expect(labels(field('textfield', 'address'), field('checkbox', 'urgent'))).toEqual([]);
  expect(labels(field('select', 'size', choices(1, 2, 3, 4, 5)))).toEqual([]);
  expect(labels(DECISION, { ...DECISION, key: 'other' })).toEqual([]);
});
