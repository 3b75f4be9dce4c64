import type { Run } from '../run.ts';
import { cannotCompare, order } from '../values/compare.ts';
import { Range, type Value } from '../values/value.ts';
import { MISMATCH, overload, type Overload, type Parameter } from './signature.ts';

/** An end of a range as a place on the line: an open end lies just inside its value, a missing one at infinity. */
interface Edge {
  value: Value;
  nudge: number;
  infinity: number;
}

/** A point is a span whose ends are the same. */
interface Span {
  start: Edge;
  end: Edge;
}

/** How the ends of the first span lie against those of the second: negative is before. */
interface Signs {
  startStart: number;
  startEnd: number;
  endStart: number;
  endEnd: number;
}

type Form = 'point' | 'range';

function spanOf(value: Value): Span {
  if (!(value instanceof Range)) {
    const edge = { value, nudge: 0, infinity: 0 };
    return { start: edge, end: edge };
  }
  const edge = (end: Value, included: boolean, inwards: number): Edge => ({
    value: end,
    nudge: included ? 0 : inwards,
    infinity: end === null && value.operator ? -inwards : 0,
  });
  return { start: edge(value.start, value.startIncluded, 1), end: edge(value.end, value.endIncluded, -1) };
}

function compareEdges(left: Edge, right: Edge, run: Run): number | null {
  if (left.infinity !== 0 || right.infinity !== 0) return left.infinity - right.infinity;
  const sign = order(left.value, right.value, run);
  if (sign === null) return cannotCompare(left.value, right.value, run);
  return sign === 0 ? left.nudge - right.nudge : sign;
}

function signsOf(first: Span, second: Span, run: Run): Signs | undefined {
  run.spend(4);
  const startStart = compareEdges(first.start, second.start, run);
  const startEnd = compareEdges(first.start, second.end, run);
  const endStart = compareEdges(first.end, second.start, run);
  const endEnd = compareEdges(first.end, second.end, run);
  if (startStart === null || startEnd === null || endStart === null || endEnd === null) return undefined;
  return { startStart, startEnd, endStart, endEnd };
}

function span(form: Form, name: string): Parameter<Span> {
  const fits = (value: Value): boolean =>
    value instanceof Range ? form === 'range' && value.operator !== '!=' : form === 'point';
  return { name, type: form, read: (value) => (fits(value) ? spanOf(value) : MISMATCH) };
}

function relation(name: string, forms: [Form, Form][], holds: (signs: Signs) => boolean): Overload[] {
  return forms.map(([first, second]) => {
    const names = first === second ? ([`${first}1`, `${second}2`] as const) : ([first, second] as const);
    return overload(name, [span(first, names[0]), span(second, names[1])], (run, left, right) => {
      const signs = signsOf(left, right, run);
      return signs ? holds(signs) : null;
    });
  });
}

const POINTS: [Form, Form] = ['point', 'point'];
const RANGES: [Form, Form] = ['range', 'range'];
const POINT_FIRST: [Form, Form] = ['point', 'range'];
const RANGE_FIRST: [Form, Form] = ['range', 'point'];

export const RANGE_FUNCTIONS: Overload[] = [
  relation('before', [POINTS, POINT_FIRST, RANGE_FIRST, RANGES], (at) => at.endStart < 0),
  relation('after', [POINTS, POINT_FIRST, RANGE_FIRST, RANGES], (at) => at.startEnd > 0),
  relation('meets', [RANGES], (at) => at.endStart === 0),
  relation('met by', [RANGES], (at) => at.startEnd === 0),
  relation('overlaps', [RANGES], (at) => at.endStart >= 0 && at.startEnd <= 0),
  relation('overlaps before', [RANGES], (at) => at.startStart < 0 && at.endStart >= 0 && at.endEnd <= 0),
  relation('overlaps after', [RANGES], (at) => at.startStart > 0 && at.startEnd <= 0 && at.endEnd >= 0),
  relation('finishes', [POINT_FIRST, RANGES], (at) => at.endEnd === 0 && at.startStart >= 0),
  relation('finished by', [RANGE_FIRST, RANGES], (at) => at.endEnd === 0 && at.startStart <= 0),
  relation('includes', [RANGE_FIRST, RANGES], (at) => at.startStart <= 0 && at.endEnd >= 0),
  relation('during', [POINT_FIRST, RANGES], (at) => at.startStart >= 0 && at.endEnd <= 0),
  relation('starts', [POINT_FIRST, RANGES], (at) => at.startStart === 0 && at.endEnd <= 0),
  relation('started by', [RANGE_FIRST, RANGES], (at) => at.startStart === 0 && at.endEnd >= 0),
  relation('coincides', [POINTS, RANGES], (at) => at.startStart === 0 && at.endEnd === 0),
].flat();
