import type { Run } from '../run.ts';
import { Binding, type Code, type Scope } from '../scope.ts';
import { costOf, type Iteration, type NodeOf } from '../syntax/ast.ts';
import { FeelDate } from '../temporal/temporal.ts';
import { both, either, type Truth } from '../values/compare.ts';
import { type FeelNumber, isInteger, toDouble } from '../values/number.ts';
import { describe, isNumber, Range, type Value } from '../values/value.ts';
import type { Compiler } from './compiler.ts';

/** The values that a loop's variable takes. A range is never built as a list. */
export interface Domain {
  length: number;
  at(index: number): Value | undefined;
}

/** Calls `visit` with each combination of the variables until it answers false. Null if a domain is not one. */
type Walk = (scope: Scope, run: Run, visit: (scope: Scope) => boolean) => Truth;

/** Shows the results so far as `partial`. */
export class PartialScope implements Scope {
  constructor(
    readonly parent: Scope,
    private readonly results: Value[],
  ) {}

  own(name: string, run: Run): Value | undefined {
    if (name !== 'partial') return undefined;
    run.spend(this.results.length / 4);
    return this.results.slice();
  }
}

export function compileFor(node: NodeOf<'for'>, compiler: Compiler): Code {
  const walk = compileWalk(node.iterations, costOf(node.body).steps, compiler);
  const body = compiler.compile(node.body);
  return (scope, run) => {
    const results: Value[] = [];
    const finished = walk(scope, run, (inner) => {
      results.push(body(new PartialScope(inner, results), run));
      return true;
    });
    return finished === null ? null : results;
  };
}

export function compileQuantifier(node: NodeOf<'some' | 'every'>, compiler: Compiler): Code {
  const walk = compileWalk(node.iterations, costOf(node.body).steps, compiler);
  const body = compiler.compile(node.body);
  const decisive = node.kind === 'some';
  const combine = decisive ? either : both;
  return (scope, run) => {
    let result: Truth = !decisive;
    const finished = walk(scope, run, (inner) => {
      result = combine(result, body(inner, run));
      return result !== decisive;
    });
    return finished === null ? null : result;
  };
}

function compileWalk([iteration, ...others]: Iteration[], bodySteps: number, compiler: Compiler): Walk {
  if (!iteration) {
    return (scope, run, visit) => {
      run.spend(bodySteps);
      return visit(scope);
    };
  }
  const source = compiler.compile(iteration.source);
  const end = iteration.end && compiler.compile(iteration.end);
  const steps = costOf(iteration.source).steps + (iteration.end ? costOf(iteration.end).steps : 0);
  const walkOthers = compileWalk(others, bodySteps, compiler);
  return (scope, run, visit) => {
    run.spend(steps);
    const first = source(scope, run);
    const domain = end ? sequence(first, end(scope, run), run) : domainOf(first, run);
    if (!domain) return null;
    for (let index = 0; index < domain.length; index++) {
      run.spend(1);
      const goOn = walkOthers(new Binding(scope, iteration.name, domain.at(index) ?? null), run, visit);
      if (goOn !== true) return goOn;
    }
    return true;
  };
}

export function domainOf(value: Value, run: Run): Domain | null {
  if (Array.isArray(value)) return value;
  if (!(value instanceof Range)) return run.warn(`Cannot iterate over ${describe(value)}: a list is needed.`);
  const whole = sequence(value.start, value.end, run);
  if (!whole) return null;
  if (whole.descends) return run.warn('Cannot iterate over a range whose start is after its end.');
  const skipped = value.startIncluded ? 0 : 1;
  return { length: whole.length - skipped - (value.endIncluded ? 0 : 1), at: (index) => whole.at(index + skipped) };
}

function sequence(start: Value, end: Value, run: Run): (Domain & { descends: boolean }) | null {
  if (start instanceof FeelDate && end instanceof FeelDate) {
    return count(start.epochDay, end.epochDay, (epochDay) => {
      run.spend(5);
      return FeelDate.ofEpochDay(epochDay);
    });
  }
  if (isCountable(start) && isCountable(end)) return count(toDouble(start), toDouble(end), (value) => value);
  return run.warn(`Cannot count from ${describe(start)} to ${describe(end)}: use whole numbers below 2**53, or dates.`);
}

function isCountable(value: Value): value is FeelNumber {
  return isNumber(value) && isInteger(value) && Number.isSafeInteger(toDouble(value));
}

function count(from: number, to: number, make: (value: number) => Value | undefined): Domain & { descends: boolean } {
  const descends = to < from;
  return { length: Math.abs(to - from) + 1, descends, at: (index) => make(descends ? from - index : from + index) };
}
