import { isExpression } from '../expressions/evaluator.ts';
import { isTemplate } from '../expressions/template.ts';
import { everyField, type Field, fieldsOf, type FormSchema, settingOf } from './field.ts';
import { choosesMany, choosesOne, hasComputedOptions, optionsOf } from './options.ts';

const RULES = ['readonly', 'validate.min', 'validate.max', 'validate.minLength', 'validate.maxLength'];
const ADORNERS = ['appearance.prefixAdorner', 'appearance.suffixAdorner'];

const EXPRESSIONS = new Map([
  ['expression', ['expression']],
  ['filepicker', ['multiple']],
  ['table', ['dataSource', 'columnsExpression']],
  ['documentPreview', ['dataSource']],
]);

/** Besides `label` and `description`, or in a text or HTML view instead of them. */
const TEMPLATES = new Map([
  ['textfield', ADORNERS],
  ['number', ADORNERS],
  ['datetime', ['dateLabel', 'timeLabel']],
  ['filepicker', ['accept']],
  ['text', ['text']],
  ['html', ['content']],
  ['image', ['source', 'alt']],
  ['iframe', ['url']],
]);

/** The expressions that form-js evaluates for a component, by property, without their `=`. */
export function expressionsOf(field: Field): [property: string, source: string][] {
  const properties = [
    'conditional.hide',
    ...(field.kind === 'view' ? [] : RULES),
    ...(hasComputedOptions(field) ? ['valuesExpression'] : []),
    ...(EXPRESSIONS.get(field.type) ?? []),
  ];
  return properties.flatMap((property): [string, string][] => {
    const value = settingOf(field.settings, property);
    // The editor leaves a bare `=` in a property that was never filled in.
    return isExpression(value) && value.slice(1).trim() !== '' ? [[property, value.slice(1)]] : [];
  });
}

/** The templates that it renders, by property. */
export function templatesOf(field: Field): [property: string, template: string][] {
  const isLabeled = !['text', 'html', 'image', 'expression'].includes(field.type);
  const properties = [...(isLabeled ? ['label', 'description'] : []), ...(TEMPLATES.get(field.type) ?? [])];
  const options = choosesOne(field) || choosesMany(field) ? optionsOf(field, {}) : [];
  return [
    ...properties.map((property): [string, unknown] => [property, settingOf(field.settings, property)]),
    ...options.map(({ label }): [string, unknown] => ['values', label]),
  ].filter((entry): entry is [string, string] => isTemplate(entry[1]));
}

/** All that the form's author wrote as templates. */
export const templatesIn = (schema: FormSchema): Set<string> =>
  new Set(everyField(fieldsOf(schema)).flatMap((field) => templatesOf(field).map(([, template]) => template)));
