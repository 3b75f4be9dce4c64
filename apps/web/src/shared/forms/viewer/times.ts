import type { Json } from '@millrace/api';
import type { Settings } from './field-props.ts';

type Format = Pick<Settings, 'subtype' | 'timeSerializingFormat'>;

const two = (number: number): string => String(number).padStart(2, '0');

/** `2030-01-31T14:30` in the person's zone. */
export const localText = (at: Date): string =>
  new Date(at.getTime() - at.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);

/** A time of day is converted by today's offset, as form-js does. */
const dateOf = (text: string, { subtype }: Format): Date =>
  new Date(subtype === 'time' ? `${localText(new Date()).slice(0, 10)}T${text.replace(/^\d:/, '0$&')}` : text);

const hasTime = ({ subtype }: Format): boolean => subtype === 'time' || subtype === 'datetime';
const partFor = (text: string, { subtype }: Format): string => (subtype === 'time' ? text.slice(11) : text);

/** A stored value, as a date or time input takes it. */
export function toInput(value: Json, format: Format): string {
  if (typeof value !== 'string') return '';
  if (!hasTime(format)) return value;
  const at = dateOf(value, format);
  return Number.isNaN(at.getTime()) ? '' : partFor(localText(at), format);
}

/** What such an input holds, in the field's `timeSerializingFormat`. */
export function fromInput(text: string, format: Format): string | null {
  const at = dateOf(text, format);
  if (text === '' || Number.isNaN(at.getTime())) return null;
  if (!hasTime(format)) return text;
  if (format.timeSerializingFormat === 'utc_normalized') return `${partFor(at.toISOString().slice(0, 16), format)}Z`;
  if (format.timeSerializingFormat !== 'utc_offset') return text;
  const east = -Math.round(at.getTimezoneOffset());
  return `${text}${east < 0 ? '-' : '+'}${two(Math.floor(Math.abs(east) / 60))}:${two(Math.abs(east) % 60)}`;
}

/** Rounds the minutes down. */
export const toInterval = (text: string, minutes: number = 1): string =>
  text.replace(/(?<=\d\d:)\d\d$/, (minute) => two(Number(minute) - (Number(minute) % Math.max(minutes, 1))));
