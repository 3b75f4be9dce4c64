import type { Run } from '../run.ts';
import type { Cost } from '../syntax/ast.ts';
import { coerce, type FeelType } from './types.ts';
import { type Context, FeelFunction, newContext, type Value } from './value.ts';

export interface FormalParameter {
  name: string;
  type?: FeelType;
}

const CALL_LEVELS = 4;
const CALL_STEPS = 4;

/** A function that a user wrote. `body` gets the arguments by name, converted to their declared types. */
export function defineFunction(
  parameters: readonly FormalParameter[],
  cost: Cost,
  body: (bound: Context, run: Run) => Value,
): FeelFunction {
  const parameterNames = parameters.map(({ name }) => name);
  return new FeelFunction(parameterNames, (values, names, run) => {
    run.spend(cost.steps + CALL_STEPS + parameters.length * (1 + (names?.length ?? 0) / 8));
    const bound = bind(parameters, values, names, run);
    if (!bound) return null;
    run.enter(cost.depth + CALL_LEVELS);
    const result = body(bound, run);
    run.leave(cost.depth + CALL_LEVELS);
    return result;
  });
}

function bind(
  parameters: readonly FormalParameter[],
  values: Value[],
  names: readonly string[] | undefined,
  run: Run,
): Context | null {
  const unknown = names?.find((name) => !parameters.some((parameter) => parameter.name === name));
  if (unknown !== undefined) return run.warn(`The function has no parameter "${unknown}".`);
  if (!names && values.length !== parameters.length) {
    return run.warn(`The function takes ${parameters.length} arguments, but was given ${values.length}.`);
  }
  const bound = newContext();
  for (const [index, { name, type }] of parameters.entries()) {
    const given = values[names ? names.indexOf(name) : index] ?? null;
    const value = type ? coerce(given, type, `The argument "${name}"`, run) : given;
    if (value === null && given !== null) return null;
    bound[name] = value;
  }
  return bound;
}
