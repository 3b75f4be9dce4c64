import { expect, it } from 'vitest';
import { marksOf } from './marks.ts';

it('gives each element its most pressing mark, also where a loop has passed it before', () => {
  const marks = marksOf({ focus: 'b', done: ['a', 'b', 'c', 'd'], active: ['b', 'c', 'd'], parked: ['d'] });

  expect(Object.fromEntries(marks)).toEqual({ a: 'done', b: 'focus', c: 'active', d: 'parked' });
});

it('shows the step of a task that is over as done', () => {
  expect(marksOf({ focus: 'a', done: ['a'], active: ['b'], parked: [] }).get('a')).toBe('done');
});
