import type { Json } from '@millrace/feel';

/** `units` × 10^-`scale`, so that 0.3 is a multiple of 0.1. */
export interface Decimal {
  units: bigint;
  scale: number;
}

const MAX_LENGTH = 400;
const DECIMAL = /^(-?)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i;

export function decimalOf(value: Json | undefined): Decimal | undefined {
  if (typeof value !== 'number' && typeof value !== 'string') return undefined;
  const text = String(value);
  const [, sign = '', whole = '', fraction = '', exponent = '0'] =
    (text.length <= MAX_LENGTH && DECIMAL.exec(text)) || [];
  if (whole === '' && fraction === '') return undefined;
  let [units, scale] = [BigInt(`${sign}${whole}${fraction}`), fraction.length - Number(exponent)];
  for (; scale > 0 && units % 10n === 0n; scale--) units /= 10n;
  return scale < 0 ? { units: units * 10n ** BigInt(-scale), scale: 0 } : { units, scale };
}

function aligned(left: Decimal, right: Decimal): [bigint, bigint] {
  const scale = Math.max(left.scale, right.scale);
  return [left.units * 10n ** BigInt(scale - left.scale), right.units * 10n ** BigInt(scale - right.scale)];
}

export function isLess(left: Decimal, right: Decimal): boolean {
  const [a, b] = aligned(left, right);
  return a < b;
}

export function isMultiple(value: Decimal, step: Decimal): boolean {
  const [a, b] = aligned(value, step);
  return b === 0n || a % b === 0n;
}
