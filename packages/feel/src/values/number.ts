import { Decimal as BaseDecimal } from 'decimal.js';
import type { Run } from '../run.ts';

/** IEEE 754 decimal128, as DMN asks. The bounds on the exponent also bound the work of every operation. */
export const Decimal = BaseDecimal.clone({
  defaults: true,
  precision: 34,
  rounding: BaseDecimal.ROUND_HALF_EVEN,
  modulo: BaseDecimal.ROUND_FLOOR,
  minE: -6176,
  maxE: 6144,
});
export type Decimal = BaseDecimal;

/** A JavaScript number stands for the decimal that it prints as: 0.1 is exactly one tenth. */
export type FeelNumber = number | Decimal;

const DECIMAL_STEPS = 12;
const DIVISION_STEPS = 40;
export const TRANSCENDENTAL_STEPS = 4000;

export function toDecimal(value: FeelNumber): Decimal {
  return typeof value === 'number' ? new Decimal(value) : value;
}

export function toDouble(value: FeelNumber): number {
  return typeof value === 'number' ? value : value.toNumber();
}

/** From here on a whole number may be the outcome of rounding to 34 digits, so its last digits mean nothing. */
const FIRST_INEXACT_EXPONENT = 33;

/** The nearest double. Undefined if there is none, or if it would change a whole number, such as an account's. */
export function toStorable(value: Decimal): number | undefined {
  const double = value.toNumber() + 0;
  const isExactInteger = value.isInteger() && value.e < FIRST_INEXACT_EXPONENT;
  return Number.isFinite(double) && (!isExactInteger || value.equals(double)) ? double : undefined;
}

export function isInteger(value: FeelNumber): boolean {
  return typeof value === 'number' ? Number.isInteger(value) : value.isInteger();
}

/** Small integers go back to the quick form. */
export function settle(value: Decimal, run: Run): FeelNumber | null {
  if (!value.isFinite()) return run.warn('The result is not a number, or is too large for one.');
  return value.e < 15 && value.isInteger() ? value.toNumber() + 0 : value;
}

export function parseNumber(text: string): FeelNumber | undefined {
  if (/^-?\d{1,15}$/.test(text)) return Number(text) + 0;
  if (!/^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/.test(text)) return undefined;
  const value = new Decimal(text).toSignificantDigits();
  if (!value.isFinite()) return undefined;
  return value.precision() <= 15 && Math.abs(value.e) < 300 ? value.toNumber() + 0 : value;
}

export function formatNumber(value: FeelNumber, run: Run): string {
  if (Number.isSafeInteger(value)) return value.toString();
  const decimal = toDecimal(value);
  run.spend(DECIMAL_STEPS + Math.abs(decimal.e));
  return decimal.toFixed();
}

export function compareNumbers(left: FeelNumber, right: FeelNumber, run: Run): number {
  if (typeof left === 'number' && typeof right === 'number') return left < right ? -1 : left > right ? 1 : 0;
  run.spend(DECIMAL_STEPS / 2);
  return toDecimal(left).comparedTo(right);
}

function isSafe(value: FeelNumber): value is number {
  return Number.isSafeInteger(value);
}

export function add(left: FeelNumber, right: FeelNumber, run: Run): FeelNumber | null {
  if (isSafe(left) && isSafe(right) && isSafe(left + right)) return left + right;
  run.spend(DECIMAL_STEPS);
  return settle(toDecimal(left).plus(right), run);
}

export function negate(value: FeelNumber): FeelNumber {
  return typeof value === 'number' ? 0 - value : value.negated();
}

export function subtract(left: FeelNumber, right: FeelNumber, run: Run): FeelNumber | null {
  return add(left, negate(right), run);
}

export function multiply(left: FeelNumber, right: FeelNumber, run: Run): FeelNumber | null {
  if (isSafe(left) && isSafe(right) && isSafe(left * right)) return left * right + 0;
  run.spend(DECIMAL_STEPS);
  return settle(toDecimal(left).times(right), run);
}

export function divide(left: FeelNumber, right: FeelNumber, run: Run): FeelNumber | null {
  if (right === 0) return run.warn('Cannot divide by zero.');
  if (isSafe(left) && isSafe(right) && left % right === 0) return left / right + 0;
  run.spend(DIVISION_STEPS);
  return settle(toDecimal(left).dividedBy(right), run);
}

export function modulo(left: FeelNumber, right: FeelNumber, run: Run): FeelNumber | null {
  if (right === 0) return run.warn('Cannot divide by zero.');
  if (isSafe(left) && isSafe(right)) {
    const remainder = left % right;
    return remainder !== 0 && remainder < 0 !== right < 0 ? remainder + right : remainder + 0;
  }
  const [dividend, divisor] = [toDecimal(left), toDecimal(right)];
  run.spend(DIVISION_STEPS + 4 * Math.abs(dividend.e - divisor.e));
  return settle(dividend.modulo(divisor), run);
}

export function power(base: FeelNumber, exponent: FeelNumber, run: Run): FeelNumber | null {
  run.spend(isSafe(exponent) ? DIVISION_STEPS * (2 + Math.log2(1 + Math.abs(exponent))) : 2 * TRANSCENDENTAL_STEPS);
  return settle(toDecimal(base).toPower(exponent), run);
}
