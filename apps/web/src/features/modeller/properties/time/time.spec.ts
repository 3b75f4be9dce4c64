import { addDuration, parseInstant } from '@millrace/bpmn';
import { expect, it } from 'vitest';
import { createModdle } from '../../diagram/model/moddle.ts';
import { parseCycle, printCycle } from './cycles.ts';
import { parseSpan, printSpan, roughly } from './durations.ts';
import { parseMoment, printMoment } from './moments.ts';
import { firingsOf } from './previews.ts';
import { describeRetries } from './retries.ts';

const NOW = Date.UTC(2030, 0, 30, 12);

it.each([
  ['PT30S', '30', 'second'],
  ['5m', '5', 'minute'],
  ['P1M', '1', 'month'],
  ['PT1H30M', '90', 'minute'],
  ['P1DT24H', '2', 'day'],
  ['500ms', '0.5', 'second'],
  ['pt1,5h', '90', 'minute'],
  ['PT0S', '0', 'second'],
])('shows %s as %s %s, which the engine reads as the same length', (text, amount, unit) => {
  const span = parseSpan(text)!;
  expect(span).toEqual({ amount, unit });
  expect(addDuration(NOW, printSpan(span))).toBe(addDuration(NOW, text));
});

it.each(['P1M2D', 'P1Y', 'soon', '-5m'])('leaves the duration %s as text', (text) => {
  expect(parseSpan(text)).toBeUndefined();
});

it.each([
  ['1.', 'PT1H'],
  [',5', 'PT0.5H'],
  ['', ''],
])('writes the half-typed amount "%s" as "%s"', (amount, text) => {
  expect(printSpan({ amount, unit: 'hour' })).toBe(text);
});

it.each([
  ['2030-01-31', '2030-01-31T00:00', 'UTC'],
  ['2030-01-31T09:00:30Z', '2030-01-31T09:00:30', 'UTC'],
  ['2030-01-31T09:00:00@Europe/Berlin', '2030-01-31T09:00', 'Europe/Berlin'],
  ['2030-01-31T09:00:00+01:00[Europe/Berlin]', '2030-01-31T09:00', 'Europe/Berlin'],
  ['2030-01-31T09:00:00+05:00[Europe/Berlin]', '2030-01-31T09:00', '+05:00'],
])('shows %s as %s in %s, which is the same instant', (text, local, zone) => {
  expect(parseMoment(text)).toEqual({ local, zone });
  expect(parseInstant(printMoment({ local, zone }))).toBe(parseInstant(text));
});

it.each([
  ['R3/PT1H', 'interval'],
  ['R/2030-01-01T09:00:00+01:00[Europe/Berlin]/P1M', 'interval'],
  ['0 0 9 * * MON-FRI', 'weekly'],
  ['30 9 * * *', 'weekly'],
  ['0 15 6 ? * sat,SUN', 'weekly'],
  ['0 0 0 L * *', 'monthly'],
  ['0 0 31 * *', 'monthly'],
  ['0 0 0 1 * MON', 'text'],
  ['0 9 * * 1-5', 'text'],
  ['0 0 0 ? * FRI#2', 'text'],
  ['@daily', 'text'],
])('shows the cycle %s as %s, and writes one that fires at the same times', (text, kind) => {
  const parts = parseCycle(text);
  expect(parts.kind).toBe(kind);
  expect(firingsOf(printCycle(parts), NOW)).toEqual(firingsOf(text, NOW));
});

it('previews the firings that a cycle has left', () => {
  expect(firingsOf('R2/P1M', NOW)).toEqual([Date.UTC(2030, 1, 28, 12), Date.UTC(2030, 2, 30, 12)]);
  expect(firingsOf('R0/PT1H', NOW)).toEqual([]);
});

it.each([
  [1500, '1.5 seconds'],
  [59_600, '1 minute'],
  [5_400_000, '1 hour and 30 minutes'],
  [86_399_000, '1 day'],
])('says %d ms as %s', (ms, words) => {
  expect(roughly(ms)).toBe(words);
});

it.each([
  [{}, '', 'Tries 3 times within about 3 seconds.'],
  [{ maxAttempts: '5', initialInterval: '8s', jitter: 'none' }, '', 'Tries 5 times over about 2 minutes.'],
  [{ maxAttempts: '3', initialInterval: 'PT5M' }, '', 'Tries 3 times within about 10 minutes.'],
  [{ maxAttempts: '100' }, 'PT10M', 'Tries up to 100 times, but stops at its limit of 10 minutes.'],
  [{ initialInterval: '0s' }, '', 'Tries 3 times, with no pause.'],
  [{ maxAttempts: '1' }, '', 'Tries once, and never again.'],
  [{ maxAttempts: '=if a < "b" then 1 else 2' }, '', 'Tries as often as the formula says.'],
])('describes the retries of %j', (retry, scheduleToClose, words) => {
  const moddle = createModdle();
  const timeouts = moddle.create('millrace:Timeouts', { scheduleToClose });
  expect(describeRetries(undefined, moddle.create('millrace:Retry', retry), timeouts)).toBe(words);
});
