import { t } from '../messages.ts';
import type { Property } from './part.ts';
import { squeezedFeel } from './text.ts';

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** JSON with its keys in one order. */
export const canonical = (value: unknown): string =>
  JSON.stringify(value, (_, part: unknown) =>
    isRecord(part) ? Object.fromEntries(Object.entries(part).sort(([one], [other]) => (one < other ? -1 : 1))) : part,
  ) ?? '';

export function shownValue(value: unknown): string {
  if (typeof value === 'boolean') return t(value ? 'yes' : 'no');
  if (Array.isArray(value) && value.length > 0 && value.every((item) => typeof item === 'string'))
    return value.join(', ');
  return typeof value === 'string' ? value : canonical(value);
}

export const spellingOf = (value: unknown): string =>
  canonical(typeof value === 'string' && value.startsWith('=') ? squeezedFeel(value) : value);

/** Each value that is no object, or an empty one, with the keys that lead to it. */
export function* leavesOf(value: unknown, path: string[] = []): Generator<[path: string[], value: unknown]> {
  const entries = isRecord(value) ? Object.entries(value) : [];
  if (entries.length === 0) yield [path, value];
  for (const [name, part] of entries) yield* leavesOf(part, [...path, name]);
}

export const jsonProperty = (path: string[], label: string, value: unknown): Property => ({
  key: JSON.stringify(path),
  label,
  value: canonical(value),
  shown: shownValue(value),
});
