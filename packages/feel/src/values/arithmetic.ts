import type { Run } from '../run.ts';
import type { ArithmeticOperator } from '../syntax/ast.ts';
import { calculateTemporal } from '../temporal/arithmetic.ts';
import { readBeside } from '../temporal/stored.ts';
import { DaysDuration, MonthsDuration } from '../temporal/temporal.ts';
import { add, divide, multiply, negate, power, subtract } from './number.ts';
import { describe, isNumber, type Value } from './value.ts';

const ON_NUMBERS = { '+': add, '-': subtract, '*': multiply, '/': divide, '**': power };

export function calculate(operator: ArithmeticOperator, left: Value, right: Value, run: Run): Value {
  if (isNumber(left) && isNumber(right)) return ON_NUMBERS[operator](left, right, run);
  if (operator === '+' && typeof left === 'string' && typeof right === 'string') {
    run.spendOnText(left.length + right.length);
    return left + right;
  }
  const result = calculateTemporal(operator, readBeside(left, right, run), readBeside(right, left, run), run);
  if (result !== undefined) return result;
  return run.warn(`Cannot apply ${operator} to ${describe(left)} and ${describe(right)}.`);
}

export function opposite(value: Value, run: Run): Value {
  if (isNumber(value)) return negate(value);
  if (value instanceof DaysDuration) return new DaysDuration(-value.nanos);
  if (value instanceof MonthsDuration) return new MonthsDuration(0 - value.months);
  return run.warn(`Cannot negate ${describe(value)}.`);
}
