import type { Json, Variables } from '@millrace/api';
import { compile, FeelSyntaxError, readingsOf } from '@millrace/feel';
import { isObject } from '@millrace/forms';
import { typedNumber } from '../../../../shared/forms/typed-number.ts';
import type { InputType } from './inputs.ts';

export const valueAt = (value: Json | undefined, [name, ...rest]: string[]): Json | undefined =>
  name === undefined ? value : isObject(value) && Object.hasOwn(value, name) ? valueAt(value[name], rest) : undefined;

/** `undefined` takes the value out, and with it any object that is left empty. */
export function withValue(variables: Variables, [name = '', ...rest]: string[], value: Json | undefined): Variables {
  const inner = valueAt(variables, [name]);
  const next = rest.length > 0 ? withValue(isObject(inner) ? inner : {}, rest, value) : value;
  const isGone = next === undefined || (rest.length > 0 && Object.keys(next ?? {}).length === 0);
  const others = Object.entries(variables).filter(([key]) => key !== name);
  return Object.fromEntries(isGone ? others : [...others, [name, next]]);
}

/** FEEL that needs no variables is a value. Plain words are a text. */
function anyValue(text: string): { value: Json } | undefined {
  const asText = /^\s*["[{]/.test(text) ? undefined : { value: text };
  if (asText && !/^\s*(?:-?\d*\.?\d+|true|false|null)\s*$/.test(text)) return asText;
  try {
    const expression = compile(text);
    const result = expression.evaluate({ variable: () => undefined, now: Date.now() });
    return result.ok && readingsOf(expression).length === 0 ? { value: result.value } : undefined;
  } catch (error) {
    if (error instanceof FeelSyntaxError) return undefined;
    throw error;
  }
}

/** What a field's text stands for. Nothing if it is not a value of that type. */
export function readValue(text: string, type: InputType): { value: Json | undefined } | undefined {
  if (text === '') return { value: undefined };
  if (type === 'any') return anyValue(text);
  if (type === 'boolean') return { value: text === 'true' };
  // The browser's fields leave out seconds that are zero.
  if (type === 'time' || type === 'dateTime') return { value: /(?:^|T)\d\d:\d\d$/.test(text) ? `${text}:00` : text };
  if (type !== 'number') return { value: text };
  const value = typedNumber(text);
  return typeof value === 'number' ? { value } : undefined;
}

export function writeValue(value: Json | undefined, type: InputType): string {
  if (value === undefined) return '';
  return typeof value === 'string' && (type !== 'any' || anyValue(value)?.value === value)
    ? value
    : JSON.stringify(value);
}
