import type { Decimal as DecimalTypes } from 'decimal.js';
import type { Run } from '../run.ts';
import { DaysDuration, MonthsDuration } from '../temporal/temporal.ts';
import { opposite } from '../values/arithmetic.ts';
import { quote } from '../values/format.ts';
import {
  compareNumbers,
  Decimal,
  type FeelNumber,
  isInteger,
  modulo,
  negate,
  parseNumber,
  settle,
  toDecimal,
  TRANSCENDENTAL_STEPS,
} from '../values/number.ts';
import type { Value } from '../values/value.ts';
import { number, omissible, optional, overload, type Overload, scalar, text, truncated } from './signature.ts';

const [MIN_SCALE, MAX_SCALE] = [-6111, 6176];

const ROUNDING_MODES = new Map<string, DecimalTypes.Rounding>([
  ['UP', Decimal.ROUND_UP],
  ['DOWN', Decimal.ROUND_DOWN],
  ['CEILING', Decimal.ROUND_CEIL],
  ['FLOOR', Decimal.ROUND_FLOOR],
  ['HALF_UP', Decimal.ROUND_HALF_UP],
  ['HALF_DOWN', Decimal.ROUND_HALF_DOWN],
  ['HALF_EVEN', Decimal.ROUND_HALF_EVEN],
]);

function round(run: Run, value: FeelNumber, scale: number, mode: DecimalTypes.Rounding): Value {
  if (scale < MIN_SCALE || scale > MAX_SCALE) return run.warn(`A scale must be from ${MIN_SCALE} to ${MAX_SCALE}.`);
  run.spend(15);
  if (scale >= 0) return settle(toDecimal(value).toDecimalPlaces(scale, mode), run);
  run.spend(40);
  const unit = new Decimal(`1e${-scale}`);
  return settle(toDecimal(value).dividedBy(unit).toDecimalPlaces(0, mode).times(unit), run);
}

function rounding(name: string, mode: DecimalTypes.Rounding): Overload {
  return overload(name, [number('n'), omissible(truncated('scale'))], (run, value, scale = 0) =>
    round(run, value, scale, mode),
  );
}

function calculation(name: string, steps: number, body: (value: Decimal) => Decimal): Overload {
  return overload(name, [number('number')], (run, value) => {
    run.spend(steps);
    return settle(body(toDecimal(value)), run);
  });
}

/** Beyond this the result is outside the range of numbers, and the series that finds it would be long. */
const MAX_EXPONENT = 15_000;

function exponential(value: Decimal): Decimal {
  if (value.absoluteValue().lessThan(MAX_EXPONENT)) return value.naturalExponential();
  return new Decimal(value.isNegative() ? 0 : Infinity);
}

function parity(name: string, remainder: number): Overload {
  return overload(name, [number('number')], (run, value) => isInteger(value) && modulo(value, 2, run) === remainder);
}

function fromText(run: Run, from: string, grouping: string | undefined, decimal: string | undefined): Value {
  const groupingIsValid = grouping === undefined || ([' ', ',', '.'].includes(grouping) && grouping !== decimal);
  if (!groupingIsValid || (decimal !== undefined && decimal !== '.' && decimal !== ',')) {
    return run.warn('number() takes " ", "," or "." between groups, and another of "," or "." before the fraction.');
  }
  run.spend(10 + from.length / 2);
  const digits = grouping === undefined ? from : from.replaceAll(grouping, '');
  const value = parseNumber(decimal === ',' ? digits.replaceAll('.', '?').replace(',', '.') : digits);
  return value ?? run.warn(`${quote(from)} is not a number.`);
}

const duration = scalar('duration', (value) =>
  value instanceof DaysDuration || value instanceof MonthsDuration ? value : undefined,
);

export const NUMBER_FUNCTIONS: Overload[] = [
  overload(
    'number',
    [text('from'), optional(text('grouping separator')), optional(text('decimal separator'))],
    fromText,
  ),
  overload('number', [number('from')], (_run, value) => value),
  overload('decimal', [number('n'), truncated('scale'), omissible(text('mode'))], (run, value, scale, name) => {
    const mode = ROUNDING_MODES.get(name?.slice(0, 20).toUpperCase() ?? 'HALF_EVEN');
    if (mode !== undefined) return round(run, value, scale, mode);
    return run.warn(`decimal() rounds by one of ${[...ROUNDING_MODES.keys()].join(', ')}.`);
  }),
  rounding('floor', Decimal.ROUND_FLOOR),
  rounding('ceiling', Decimal.ROUND_CEIL),
  rounding('round up', Decimal.ROUND_UP),
  rounding('round down', Decimal.ROUND_DOWN),
  rounding('round half up', Decimal.ROUND_HALF_UP),
  rounding('round half down', Decimal.ROUND_HALF_DOWN),
  ...['n', 'number'].map((name) =>
    overload('abs', [number(name)], (run, value) => (compareNumbers(value, 0, run) < 0 ? negate(value) : value)),
  ),
  overload('abs', [duration('n')], (run, value) =>
    (value instanceof DaysDuration ? value.nanos : value.months) < 0 ? opposite(value, run) : value,
  ),
  overload('modulo', [number('dividend'), number('divisor')], (run, left, right) => modulo(left, right, run)),
  calculation('sqrt', 500, (value) => value.squareRoot()),
  calculation('log', TRANSCENDENTAL_STEPS, (value) => value.naturalLogarithm()),
  calculation('exp', TRANSCENDENTAL_STEPS, exponential),
  parity('odd', 1),
  parity('even', 0),
];
