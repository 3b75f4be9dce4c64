import { describe, FeelFunction, type Value } from '../values/value.ts';
import { MISMATCH, type Overload } from './signature.ts';

const CALL_STEPS = 2;
const CALL_LEVELS = 6;

/** One function that picks among its overloads by the arguments' number, names and types. */
export function dispatcher(name: string, overloads: readonly Overload[]): FeelFunction {
  const parameterNames = overloads[0]?.parameters.map((parameter) => parameter.name) ?? [];
  return new FeelFunction(parameterNames, (values, names, run) => {
    run.spend(CALL_STEPS);
    for (const candidate of overloads) {
      const arranged = names ? arrangeNamed(candidate, values, names) : arrangePositional(candidate, values);
      const converted = arranged && convert(candidate, arranged);
      if (!converted) continue;
      run.enter(CALL_LEVELS);
      const result = candidate.apply(run, converted);
      run.leave(CALL_LEVELS);
      return result;
    }
    run.spend(20);
    const given = values.map((value, index) => (names ? `${names[index]}: ` : '') + describe(value)).join(', ');
    return run.warn(`${name}() cannot take (${given}). It takes ${overloads.map(spell).join(' or ')}.`);
  });
}

function arrangePositional({ parameters }: Overload, values: Value[]): Value[] | undefined {
  const last = parameters.length - 1;
  if (parameters[last]?.gathers)
    return values.length > last ? [...values.slice(0, last), values.slice(last)] : undefined;
  return values.length <= parameters.length ? values : undefined;
}

function arrangeNamed(
  { parameters }: Overload,
  values: Value[],
  names: readonly string[],
): (Value | undefined)[] | undefined {
  if (!names.every((name) => parameters.some((parameter) => parameter.name === name))) return undefined;
  return parameters.map(({ name, gathers }) => {
    const value = values[names.indexOf(name)];
    return gathers && value !== undefined ? [value] : value;
  });
}

function convert({ parameters }: Overload, values: (Value | undefined)[]): unknown[] | undefined {
  const converted: unknown[] = [];
  for (const parameter of parameters) {
    const value = values[converted.length];
    if (value === undefined && !parameter.optional) return undefined;
    const result = value === undefined ? undefined : parameter.read(value);
    if (result === MISMATCH) return undefined;
    converted.push(result);
  }
  return converted;
}

function spell({ parameters }: Overload): string {
  return `(${parameters.map(({ name, type, optional }) => `${name}${optional ? '?' : ''}: ${type}`).join(', ')})`;
}
