import { Abort } from '../run.ts';
import { FeelDateTime, FeelTime, isTemporal } from '../temporal/temporal.ts';
import { both, either, equals, type Truth } from '../values/compare.ts';
import type { Value } from '../values/value.ts';
import { aggregate, anything, boolean, omissible, optional, overload, type Overload, text } from './signature.ts';

export const LOGIC_FUNCTIONS: Overload[] = [
  overload('not', [boolean('negand')], (_run, value) => !value),
  overload('is defined', [anything('value')], (_run, value) => value !== null),
  overload('get or else', [anything('value'), anything('default')], (_run, value, fallback) => value ?? fallback),
  overload(
    'assert',
    [anything('value'), anything('condition'), optional(text('cause'))],
    (_run, value, holds, cause) => {
      if (holds === true) return value;
      throw new Abort(`Assertion failed: ${cause?.slice(0, 1000) ?? 'the condition is not fulfilled.'}`);
    },
  ),
  overload('is', [omissible(anything('value1')), omissible(anything('value2'))], (run, left = null, right = null) => {
    const hasClock = left instanceof FeelTime || left instanceof FeelDateTime;
    if (hasClock && isTemporal(right)) return left.toString() === right.toString();
    return equals(left, right, run) === true;
  }),
  // The other arguments describe the value to an agent, and play no part in evaluation.
  overload<[Value, ...unknown[]]>(
    'fromAi',
    [anything('value'), ...['description', 'type', 'schema', 'options'].map((name) => omissible(anything(name)))],
    (_run, value) => value,
  ),
  ...['all', 'and'].flatMap((name) => aggregate(name, (_run, items) => items.reduce<Truth>(both, true))),
  ...['any', 'or'].flatMap((name) => aggregate(name, (_run, items) => items.reduce<Truth>(either, false))),
];
