import type { Run } from '../run.ts';
import { quote } from '../values/format.ts';
import { type Context, entriesOf, entryOf, isContext, newContext, type Value } from '../values/value.ts';
import {
  aggregate,
  anything,
  context,
  list,
  MISMATCH,
  overload,
  type Overload,
  type Parameter,
  strictList,
} from './signature.ts';

const MAX_PATH_LENGTH = 100;

function key(name: string): Parameter<string> {
  return { name, type: 'string', read: (value) => (typeof value === 'string' ? value : MISMATCH) };
}

function merge(run: Run, contexts: Value[]): Context | null {
  const merged = newContext();
  for (const part of contexts) {
    if (!isContext(part)) return run.warn('Only contexts can be merged.');
    for (const [name, value] of entriesOf(part, run)) merged[name] = value;
  }
  return merged;
}

function put(run: Run, target: Context, [name, ...deeper]: Value[], value: Value): Context | null {
  if (typeof name !== 'string') return run.warn('context put() needs at least one key, and keys are strings.');
  run.spendOnText(name.length);
  let entry = value;
  if (deeper.length > 0) {
    const inner = entryOf(target, name) ?? newContext();
    if (!isContext(inner)) return run.warn(`context put() cannot go into ${quote(name)}, which is not a context.`);
    entry = put(run, inner, deeper, value);
    if (entry === null) return null;
  }
  const copy = merge(run, [target]);
  if (copy) copy[name] = entry;
  return copy;
}

function getValue(run: Run, source: Context, path: Value[]): Value {
  let value: Value = path.length === 0 ? null : source;
  for (const name of path) {
    if (typeof name !== 'string' || !isContext(value)) return null;
    run.spendOnText(name.length + 16);
    value = entryOf(value, name) ?? null;
  }
  return value;
}

function fromEntries(run: Run, entries: Value[]): Value {
  const result = newContext();
  for (const entry of entries) {
    const [name, value] = isContext(entry) ? [entryOf(entry, 'key'), entryOf(entry, 'value')] : [];
    if (typeof name !== 'string' || value === undefined) {
      return run.warn('context() needs entries that each have a "key", which is a string, and a "value".');
    }
    run.spendOnText(name.length + 48);
    if (Object.hasOwn(result, name)) return run.warn(`context() was given the key ${quote(name)} twice.`);
    result[name] = value;
  }
  return result;
}

// DMN calls the context `m` in two of these, and Camunda calls it `context`.
export const CONTEXT_FUNCTIONS: Overload[] = [
  ...['m', 'context'].flatMap((name) => [
    overload('get value', [context(name), key('key')], (run, source, single) => getValue(run, source, [single])),
    overload('get entries', [context(name)], (run, source) =>
      entriesOf(source, run).map(([entryKey, value]) => ({ key: entryKey, value })),
    ),
  ]),
  overload('get value', [context('context'), strictList('keys')], getValue),
  overload('context', [list('entries')], fromEntries),
  ...['context put', 'put'].map((name) =>
    overload(name, [context('context'), key('key'), anything('value')], (run, target, single, value) =>
      put(run, target, [single], value),
    ),
  ),
  overload('context put', [context('context'), strictList('keys'), anything('value')], (run, target, path, value) =>
    path.length > MAX_PATH_LENGTH
      ? run.warn(`context put() takes at most ${MAX_PATH_LENGTH} keys.`)
      : put(run, target, path, value),
  ),
  overload('context merge', [list('contexts')], merge),
  ...aggregate('context merge', merge).slice(1),
  ...aggregate('put all', merge),
];
