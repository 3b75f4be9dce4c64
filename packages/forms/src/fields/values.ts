import type { Json, JsonObject } from '@millrace/feel';
import { isSame } from '../json.ts';
import { hasPassed, isDate, isDateTime, isTime, subtypeOf } from './dates.ts';
import { decimalOf } from './decimals.ts';
import type { Field } from './field.ts';
import { choosesMany, choosesOne, hasComputedOptions, type Option, optionsOf } from './options.ts';

const MAX_FILES = 100;
const MAX_OPTIONS_NAMED = 10;

const DATE_FORMS = {
  date: [isDate, 'Enter a date, such as 2030-01-31.'],
  time: [isTime, 'Enter a time, such as 14:30.'],
  datetime: [isDateTime, 'Enter a date and a time, such as 2030-01-31T14:30Z.'],
} as const;

export function emptyValue(field: Field): Json {
  if (field.type === 'textfield' || field.type === 'textarea') return '';
  return field.type === 'checkbox' ? false : choosesMany(field) ? [] : null;
}

const isOffered = (value: Json, options: Option[]): boolean => options.some((option) => isSame(option.value, value));

/** Drops the choices that are not on offer. */
export function amongOptions(field: Field, value: Json, options: Option[]): Json {
  if (choosesOne(field)) return isOffered(value, options) ? value : null;
  return Array.isArray(value) ? value.filter((item) => isOffered(item, options)) : [];
}

/** As lenient as form-js, which leaves it to `Date.parse`. */
function canShowAsDate(settings: JsonObject, text: string): boolean {
  const subtype = subtypeOf(settings);
  if (subtype === 'time') return /^\d\d?(:|Z|[+-]|$)/.test(text);
  const [day = '', ...time] = text.split('T');
  return !Number.isNaN(Date.parse(text)) && day.split('-').length === 3 && time.length === (subtype === 'date' ? 0 : 1);
}

/** What a field holds when the form opens, given the variable under its key. */
export function startingValue(field: Field, value: Json | undefined, variables: JsonObject): Json {
  const { type, settings } = field;
  if (value === undefined) return settings.defaultValue === undefined ? emptyValue(field) : settings.defaultValue;
  switch (type) {
    case 'textfield':
      return typeof value === 'object' ? '' : String(value).replaceAll(/[\r\n\t]/g, ' ');
    case 'textarea':
      return typeof value === 'object' ? '' : String(value);
    case 'checkbox':
      return value === true;
    case 'number':
      if (typeof value === 'object' || typeof value === 'boolean' || value === '') return null;
      return Number.isFinite(Number(value)) ? (settings.serializeToString ? String(value) : Number(value)) : null;
    case 'datetime':
      return typeof value === 'string' && canShowAsDate(settings, value) ? value : null;
    case 'expression':
    case 'filepicker':
      return value;
    default:
      return hasComputedOptions(field) ? value : amongOptions(field, value, optionsOf(field, variables));
  }
}

function chooseFrom(options: Option[], many: boolean): string {
  if (options.length === 0) return 'This field has nothing to choose from. Leave it empty.';
  const named = options.slice(0, MAX_OPTIONS_NAMED).map(({ value }) => JSON.stringify(value));
  if (options.length > MAX_OPTIONS_NAMED) named.push('…');
  return `${many ? 'Choose a list, without repeats, from' : 'Choose one of'}: ${named.join(', ')}.`;
}

/** Why nobody could have entered the value in this field, if so. Null empties any field. */
export function whyImpossible(field: Field, value: Json, options: Option[], now: number): string | undefined {
  const { type, settings } = field;
  if (value === null) return undefined;
  switch (type) {
    case 'textfield':
    case 'textarea':
      if (typeof value !== 'string') return 'Enter text.';
      return type === 'textfield' && /[\r\n]/.test(value) ? 'Enter one line of text.' : undefined;
    case 'checkbox':
      return typeof value === 'boolean' ? undefined : 'Send true or false.';
    case 'number':
      return decimalOf(value) && (typeof value === 'number' || settings.serializeToString)
        ? undefined
        : 'Enter a number.';
    case 'datetime': {
      const subtype = subtypeOf(settings);
      const [isValid, advice] = DATE_FORMS[subtype];
      if (typeof value !== 'string' || !isValid(value)) return advice;
      const isTooEarly = settings.disallowPassedDates && subtype !== 'time' && hasPassed(value, now);
      return isTooEarly ? 'Choose today or a later day.' : undefined;
    }
    case 'filepicker': {
      // form-js by itself submits a reference, `files::…`.
      if (typeof value === 'string' && /^files::\w{1,64}$/.test(value)) return undefined;
      const isNames =
        Array.isArray(value) && value.length <= MAX_FILES && value.every((name) => typeof name === 'string');
      return isNames ? undefined : `Send a list of up to ${MAX_FILES} file names.`;
    }
    default: {
      if (choosesOne(field)) return isOffered(value, options) ? undefined : chooseFrom(options, false);
      const isChoice =
        Array.isArray(value) &&
        value.length <= options.length &&
        value.every((item, at) => isOffered(item, options) && value.findIndex((other) => isSame(other, item)) === at);
      return isChoice ? undefined : chooseFrom(options, true);
    }
  }
}

/** A possible value, as form-js would have submitted it. */
export function asEntered(field: Field, value: Json): Json {
  if (value === null) return emptyValue(field);
  return field.type === 'number' && field.settings.serializeToString && typeof value === 'number'
    ? String(value)
    : value;
}
