import { language } from '../../../shared/i18n/language.ts';

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];

const UNITS = [
  { unit: 'millisecond', ms: 1, below: SECOND },
  { unit: 'second', ms: SECOND, below: MINUTE },
  { unit: 'minute', ms: MINUTE, below: HOUR },
  { unit: 'hour', ms: HOUR, below: 3 * DAY },
] as const;

/** The unit that a duration is told in. */
export const unitOf = (ms: number): { unit: string; ms: number } =>
  UNITS.find(({ below }) => ms < below) ?? { unit: 'day', ms: DAY };

/** Short enough for a cell or a pill, and fine enough for a job that takes milliseconds. */
export function formatSpan(ms: number): string {
  const { unit, ms: size } = unitOf(ms);
  const amount = Math.max(0, ms) / size;
  return amount.toLocaleString(language.locale, { style: 'unit', unit, maximumFractionDigits: amount < 10 ? 1 : 0 });
}

/** By the server's clock, which gave both times. */
export const formatAge = (since: string, at: string): string =>
  formatSpan(Math.round((Date.parse(at) - Date.parse(since)) / SECOND) * SECOND);

/** Rounded down, so that 100% means all of them. */
export const formatShare = (share: number): string =>
  (Math.floor(share * 1000 + 1e-9) / 1000).toLocaleString(language.locale, {
    style: 'percent',
    maximumFractionDigits: 1,
  });

const DATE = { day: 'numeric', month: 'short' } as const;
const TIME = { hour: 'numeric', minute: '2-digit' } as const;

/** Steps begin on UTC's hours and days, so even a day's has its time. */
export const formatStep = (from: string, stepMs: number): string =>
  new Intl.DateTimeFormat(language.locale, { ...(stepMs >= HOUR && DATE), ...TIME }).formatRange(
    Date.parse(from),
    Date.parse(from) + stepMs,
  );

export const formatTick = (time: string, stepMs: number): string =>
  new Date(time).toLocaleString(language.locale, stepMs > HOUR ? DATE : TIME);
