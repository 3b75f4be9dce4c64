import { describe, expect, it } from 'vitest';
import { askingOf } from './answer-field.ts';

const answers = [{ label: 'Approve', variables: { review: { approved: true } } }];
const remark = { type: 'textarea', key: 'approved' };
const review = { type: 'group', path: 'review', components: [{ type: 'checkbox', key: 'approved' }] };

describe('the form of a simple approval', () => {
  it('loses the field that its buttons answer, and no other', () => {
    expect(askingOf({ form: { components: [remark, review] }, answers })).toEqual({
      form: { components: [remark, { ...review, components: [] }] },
      answers,
    });
  });

  const asked = (field: object) =>
    askingOf({ form: { components: [{ ...review, components: [{ key: 'approved', ...field }] }] }, answers });

  it('keeps the question for the buttons', () => {
    expect(asked({ label: 'Is it fraud?', description: 'Yes blocks the card.' }).question).toBe(
      'Is it fraud?\nYes blocks the card.',
    );
  });

  it('has no buttons if the question is a template', () => {
    expect(asked({ label: 'Pay {{amount}}?' }).answers).toEqual([]);
  });

  it('keeps that field, and has no buttons, if another depends on it', () => {
    const form = { components: [review, { ...remark, conditional: { hide: '=review.approved' } }] };
    expect(askingOf({ form, answers })).toEqual({ form, answers: [] });
  });
});
