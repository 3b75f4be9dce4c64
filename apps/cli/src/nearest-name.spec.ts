import { expect, it } from 'vitest';
import { nearestName } from './nearest-name.ts';

it.each([
  ['lim-T', 'lim-t'],
  ['MAIL', 'mail'],
  ['mial', 'mail'],
  ['mails', 'mail'],
  ['chrge_card', 'charge-card'],
  ['sms', undefined],
  ['refund-card', undefined],
])('takes %s for %s', (typed, nearest) => {
  expect(nearestName(typed, ['lim-a', 'lim-t', 'lim-z', 'mail', 'charge-card'])).toBe(nearest);
});
