import type { Json } from '@millrace/feel';
import { spell } from './language.ts';

const MAX_LENGTH = 160;

function written(value: Json, room: number): string {
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const parts: string[] = [];
  let left = room;
  for (const [key, part] of Object.entries(value)) {
    if (left <= 0) break;
    const text = (Array.isArray(value) ? '' : `${spell(key)}: `) + written(part, left - 1);
    parts.push(text);
    left -= text.length + 2;
  }
  return Array.isArray(value) ? `[${parts.join(', ')}]` : `{${parts.join(', ')}}`;
}

/** A value as FEEL writes it, cut short if it is long. */
export function writeValue(value: Json, length = MAX_LENGTH): string {
  const text = written(value, length);
  return text.length > length ? `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}
