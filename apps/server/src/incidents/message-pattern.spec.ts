import { expect, it } from 'vitest';
import { patternOf } from './message-pattern.ts';

it.each([
  ['"Book courier" failed once: no reply', '"Book courier" failed 8 times: no reply'],
  ['503 from the carrier for order-7', '503 from the carrier for order-24000'],
  ['Order 404 not found', 'Order 17 not found'],
  ['The carrier refused order 503', 'The carrier refused order 9'],
  ['No parcel for order: 500', 'No parcel for order: 12'],
  ['Charge failed: 500 EUR is too much', 'Charge failed: 1,250.50 EUR is too much'],
  ['Balance is -$3.50', 'Balance is $1,000'],
  ['No answer after 500 ms', 'No answer after 30001ms'],
  ['No answer after 1 second', 'No answer after 30 seconds'],
  ['Request 3f2b8c1e-9d4a-4f6b-8a1c-0e5d7c9b2a41 failed', 'Request abcdefab-cdef-4bcd-afab-cdefabcdefab failed'],
  ['Look up the key 0a1b2c3d4e5f.', 'Look up the key deadbeefcafe.'],
  ['No such charge: ch_3NqK2xLkdIwHu7ix', 'No such charge: ch_aZqKxPLkdIwHuTix'],
  ['Unknown customer id=acme', 'Unknown customer id=globex'],
  ['{"requestId":"abc","status":503}', '{"requestId":"x-9","status":503}'],
  ['Closed at 2030-01-31T09:00:00Z', 'Closed at 2031-12-01T23:59:59.123+01:00'],
  ['Retry after Mon, 03 Feb 2031 09:00:00 GMT', 'Retry after Sat, 15 Nov 2031 17:30:12 GMT'],
  ['Closed until March 3rd, 9:00 am', 'Closed until October 21st, 11:30 pm'],
  ['connect ECONNREFUSED 192.0.2.7:5432', 'connect ECONNREFUSED 192.0.2.114:41000'],
  ['GET /parcels/404/label returned 503', 'GET /parcels/77/label returned 503'],
  ['Mail to first@example.com bounced', 'Mail to second.one@example.org bounced'],
  ['Lines 1, 2, 3 are out of stock', 'Lines 14 are out of stock'],
  ['Unknown zip code 90210', 'Unknown zip code 10001'],
  ['No  reply\nat all', 'No reply at all'],
])('takes "%s" and "%s" for one cause', (one, other) => {
  expect(patternOf(one)).toBe(patternOf(other));
});

it.each([
  '"Book courier" failed 3 times: # from the carrier',
  '"Book courier" failed once: #',
  'HTTP #',
  'HTTP/1.1 # for order-7',
  'Request failed with status code #',
  'The carrier answered # for order 12',
  'carrier returned #',
  'carrier: #',
  'Carrier error (#)',
  'POST /parcels/12 -> #',
  '{"statusCode":#}',
  'The carrier sent a # response',
])('tells a 503 from a 404 in "%s"', (message) => {
  expect(patternOf(message.replace('#', '503'))).not.toBe(patternOf(message.replace('#', '404')));
});

it.each([
  ['Carrier 503 Service Unavailable', 'Carrier 502 Service Unavailable'],
  ['Declined with code 51', 'Declined with code 05'],
  ['SQLSTATE 23505', 'SQLSTATE 40P01'],
  ['ORA-00942', 'ORA-01017'],
  ['connect ECONNREFUSED 192.0.2.7:443', 'connect ETIMEDOUT 192.0.2.7:443'],
  ['SSLHandshakeException', 'NullPointerException'],
  ['"shippingAddressLine" is missing', '"billingAddressLine" is missing'],
  ['Card declined 3 times', 'Card marked 3 times'],
  ['S3 is down', 'EC2 is down'],
  ['Карта отклонена', 'Карта просрочена'],
])('takes "%s" and "%s" for two causes', (one, other) => {
  expect(patternOf(one)).not.toBe(patternOf(other));
});

it("leaves out the workflow's own id, though it has no digit", () => {
  expect(patternOf('No label for order-alpha', 'order-alpha')).toBe('No label for *');
  expect(patternOf('HTTP 503', '503')).toBe('HTTP 503');
});

it('gets through a long word that is nearly a name in camel case', () => {
  expect(patternOf(`No such token ${'a'.repeat(3900)}BcD`)).toBe('No such token *');
});

it('gets through the longest message, however it repeats itself', () => {
  for (const piece of ['a', 'aB', 'aaB', '1', '1.', 'a-', 'a@', '* ', 'Aaa']) {
    expect(patternOf(`${piece.repeat(4000 / piece.length)}!`)).toMatch(/!$/);
  }
});
