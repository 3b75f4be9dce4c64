import type { Run } from '../run.ts';
import { calculate } from '../values/arithmetic.ts';
import { cannotCompare, order } from '../values/compare.ts';
import { compareNumbers, divide, type FeelNumber, multiply, settle, toDecimal } from '../values/number.ts';
import { isNumber, type Value } from '../values/value.ts';
import { aggregate, type Overload } from './signature.ts';

function extreme(name: string, sign: number): Overload[] {
  return aggregate(name, (run, items) => {
    let best = items[0];
    if (best === undefined) return run.warn(`${name}() needs at least one item.`);
    for (const item of items) {
      const comparison = order(item, best, run);
      if (comparison === null) return cannotCompare(item, best, run);
      if (comparison * sign > 0) best = item;
    }
    return best;
  });
}

function statistic(name: string, fewest: number, body: (run: Run, numbers: FeelNumber[]) => Value): Overload[] {
  return aggregate(name, (run, items) => {
    if (!items.every(isNumber)) return run.warn(`${name}() needs numbers, and only numbers.`);
    return items.length < fewest ? run.warn(`${name}() needs a list of at least ${fewest}.`) : body(run, items);
  });
}

function sum(run: Run, items: Value[]): Value {
  return items.reduce((total, item) => calculate('+', total, item, run), 0);
}

function mean(run: Run, numbers: FeelNumber[]): Value {
  return calculate('/', sum(run, numbers), numbers.length, run);
}

function sorted(run: Run, numbers: FeelNumber[]): FeelNumber[] {
  run.spend((numbers.length * Math.log2(numbers.length + 1)) / 4);
  return numbers.toSorted((left, right) => compareNumbers(left, right, run));
}

function median(run: Run, numbers: FeelNumber[]): Value {
  return mean(run, sorted(run, numbers).slice((numbers.length - 1) >> 1, (numbers.length >> 1) + 1));
}

function standardDeviation(run: Run, numbers: FeelNumber[]): Value {
  const average = mean(run, numbers);
  const squares = numbers.map((value) => {
    const distance = calculate('-', value, average, run);
    return calculate('*', distance, distance, run);
  });
  const total = sum(run, squares);
  const variance = isNumber(total) ? divide(total, numbers.length - 1, run) : null;
  run.spend(500);
  return variance === null ? null : settle(toDecimal(variance).squareRoot(), run);
}

function mode(run: Run, numbers: FeelNumber[]): Value {
  const groups: { value: FeelNumber; count: number }[] = [];
  for (const value of sorted(run, numbers)) {
    const last = groups.at(-1);
    if (last && compareNumbers(last.value, value, run) === 0) last.count++;
    else groups.push({ value, count: 1 });
  }
  const most = groups.reduce((highest, { count }) => Math.max(highest, count), 0);
  return groups.filter(({ count }) => count === most).map(({ value }) => value);
}

function product(run: Run, numbers: FeelNumber[]): Value {
  return numbers.reduce<FeelNumber | null>((total, value) => (total === null ? null : multiply(total, value, run)), 1);
}

export const AGGREGATE_FUNCTIONS: Overload[] = [
  ...extreme('min', -1),
  ...extreme('max', 1),
  ...statistic('sum', 1, sum),
  ...statistic('product', 1, product),
  ...statistic('mean', 1, mean),
  ...statistic('median', 1, median),
  ...statistic('stddev', 2, standardDeviation),
  ...statistic('mode', 0, mode),
];
