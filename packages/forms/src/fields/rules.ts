import type { Json, JsonObject } from '@millrace/feel';
import type { Evaluator, Names } from '../expressions/evaluator.ts';
import { isObject } from '../json.ts';
import { decimalOf, isLess, isMultiple } from './decimals.ts';
import { matchesPattern } from './patterns.ts';

export type Broken =
  | { rule: 'required' | 'checked' | 'number' | 'email' | 'phone' | 'uncheckable' }
  | { rule: 'decimals' | 'minLength' | 'maxLength'; limit: number }
  | { rule: 'increment' | 'min' | 'max' | 'pattern'; limit: string }
  | { rule: 'custom'; message: string };

const EMAIL_NAME = /^[\w.!#$%&'*+/=?^`{|}~-]+$/;
const HOST_LABEL = /^(?!-)[a-z\d-]{1,63}(?<!-)$/i;
/** form-js also knows which country codes exist. */
const PHONE = /(\+|00)[1-9]\d{4,23}$/;

/** HTML's definition. */
function isEmail(text: string): boolean {
  const [name = '', host, ...more] = text.split('@');
  return (
    more.length === 0 && EMAIL_NAME.test(name) && host?.split('.').every((label) => HOST_LABEL.test(label)) === true
  );
}

function* numberRules({ decimalDigits, increment }: JsonObject, value: Json): Generator<Broken> {
  const [number, digits, step] = [decimalOf(value), decimalOf(decimalDigits), decimalOf(increment)];
  if (!number) return yield { rule: 'number' };
  if (digits && digits.units >= 0n && number.scale > digits.units)
    yield { rule: 'decimals', limit: Number(digits.units) };
  if (step && !isMultiple(number, step)) yield { rule: 'increment', limit: textOf(increment) };
}

function* rangeRules(limitOf: (name: string) => Json | undefined, value: Json): Generator<Broken> {
  for (const rule of ['min', 'max'] as const) {
    const limit = limitOf(rule);
    const [number, bound] = [decimalOf(value), decimalOf(limit)];
    if (!bound) continue;
    if (!number) return yield { rule: 'number' };
    if (rule === 'min' ? isLess(number, bound) : isLess(bound, number)) yield { rule, limit: textOf(limit) };
  }
}

function* lengthRules(limitOf: (name: string) => Json | undefined, { length }: string): Generator<Broken> {
  for (const rule of ['minLength', 'maxLength'] as const) {
    const given = limitOf(rule);
    const limit = decimalOf(given) ? Number(given) : Number.NaN;
    if (rule === 'minLength' ? length < limit : length > limit) yield { rule, limit };
  }
}

function* textRules(validate: JsonObject, text: string, evaluator: Evaluator): Generator<Broken> {
  const { pattern, patternErrorMessage: message, validationType } = validate;
  if (validationType === 'email' && !isEmail(text)) yield { rule: 'email' };
  if (validationType === 'phone' && !PHONE.test(text)) yield { rule: 'phone' };
  if (typeof pattern !== 'string' || pattern === '') return;
  const matches = matchesPattern(pattern, text, evaluator);
  if (matches === undefined) yield { rule: 'uncheckable' };
  if (matches !== false) return;
  yield typeof message === 'string' && message !== ''
    ? { rule: 'custom', message }
    : { rule: 'pattern', limit: pattern };
}

const textOf = (value: Json | undefined): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** What a value breaks of a component's `validate`, `decimalDigits` and `increment`. */
export function brokenRules(
  settings: JsonObject,
  value: Json,
  evaluator: Evaluator,
  names: Names | JsonObject,
): Broken[] {
  const validate = isObject(settings.validate) ? settings.validate : {};
  if (settings.type === 'checkbox') return validate.required && value !== true ? [{ rule: 'checked' }] : [];
  if (value === null || value === '' || (Array.isArray(value) && value.length === 0)) {
    return validate.required ? [{ rule: 'required' }] : [];
  }
  if (typeof value !== 'string' && typeof value !== 'number') return [];
  const limitOf = (name: string): Json | undefined => evaluator.value(validate[name], names);
  return [
    ...(settings.type === 'number' ? numberRules(settings, value) : []),
    ...rangeRules(limitOf, value),
    ...(typeof value === 'string' ? lengthRules(limitOf, value.trim()) : []),
    ...(value === 0 ? [] : textRules(validate, String(value), evaluator)),
  ];
}

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

export function describeBroken(broken: Broken): string {
  switch (broken.rule) {
    case 'required':
      return 'This field is required.';
    case 'checked':
      return 'Tick this box to go on.';
    case 'number':
      return 'Enter a number.';
    case 'decimals':
      return broken.limit === 0 ? 'Enter a whole number.' : `Use at most ${counted(broken.limit, 'decimal place')}.`;
    case 'increment':
      return `Enter a multiple of ${broken.limit}.`;
    case 'min':
      return `Enter ${broken.limit} or more.`;
    case 'max':
      return `Enter ${broken.limit} or less.`;
    case 'minLength':
      return `Enter at least ${counted(broken.limit, 'character')}.`;
    case 'maxLength':
      return `Enter at most ${counted(broken.limit, 'character')}.`;
    case 'email':
      return 'Enter an e-mail address, such as name@example.com.';
    case 'phone':
      return 'Enter a phone number with its country code and no spaces, such as +442079460000.';
    case 'pattern':
      return `Enter text that matches the pattern ${broken.limit}`;
    case 'uncheckable':
      return 'This text takes too long to check against the field’s pattern. Shorten it.';
    case 'custom':
      return broken.message;
  }
}
