import { FeelSyntaxError, type Json, type JsonObject } from '@millrace/feel';
import { Evaluator, isExpression, parse } from './expressions/evaluator.ts';
import { parseTemplate, type TemplatePart } from './expressions/template.ts';
import { decimalOf } from './fields/decimals.ts';
import {
  boundFields,
  CONTAINER_TYPES,
  everyField,
  type Field,
  fieldsOf,
  INPUT_TYPES,
  MAX_NESTING,
  MAX_ROWS,
  settingOf,
  VIEW_TYPES,
} from './fields/field.ts';
import { choosesMany, choosesOne } from './fields/options.ts';
import { matchesPattern, MAX_PATTERN_LENGTH } from './fields/patterns.ts';
import { expressionsOf, templatesOf } from './fields/properties.ts';
import { isObject } from './json.ts';
import { ROW } from './submission/starting-data.ts';

export interface FormFinding {
  /** A form with an error cannot be shown, or cannot be checked. */
  severity: 'error' | 'warning';
  code: string;
  message: string;
}

type Findings = Generator<FormFinding>;

const SCHEMA_VERSION = 19;
const MAX_COMPONENTS = 1000;
const MAX_JSON_DEPTH = 100;
const MAX_FINDINGS = 100;
const RESERVED = new Set(['__proto__', 'constructor', ROW]);
const OUTSIDE_IMAGE = /!\[[^\]]{0,200}\]\(https?:|<img\b[^>]{0,200}src=["']?https?:/i;
const TYPES = [...INPUT_TYPES, ...CONTAINER_TYPES, ...VIEW_TYPES];
const TEXTS = [
  'id',
  'label',
  'description',
  'dateLabel',
  'timeLabel',
  'text',
  'content',
  'valuesKey',
  'validate.pattern',
];

const error = (code: string, message: string): FormFinding => ({ severity: 'error', code, message });
const warning = (code: string, message: string): FormFinding => ({ severity: 'warning', code, message });

export function checkForm(schema: Json): FormFinding[] {
  const findings: FormFinding[] = [];
  for (const finding of findingsIn(schema)) if (findings.push(finding) === MAX_FINDINGS) break;
  // Warnings must not crowd out an error.
  if (findings.length < MAX_FINDINGS || findings.some(({ severity }) => severity === 'error')) return findings;
  for (const finding of findingsIn(schema)) if (finding.severity === 'error') return [...findings, finding];
  return findings;
}

function* findingsIn(schema: Json): Findings {
  // A form that is written by hand often has no type.
  const isForm =
    isObject(schema) && (schema.type === 'default' || (schema.type === undefined && 'components' in schema));
  if (!isForm || !Array.isArray(schema.components ?? [])) {
    const advice = 'It needs "type": "default" and a list of "components". Save it from a form-js editor.';
    return yield error('INVALID_FORM', `This is not a form-js form. ${advice}`);
  }
  if (typeof schema.schemaVersion === 'number' && schema.schemaVersion > SCHEMA_VERSION) {
    const versions = `The form has schema version ${schema.schemaVersion}, and Millrace knows ${SCHEMA_VERSION}.`;
    yield warning('FORM_VERSION', `${versions} Newer settings are ignored: try the form before you rely on it.`);
  }
  const malformed = valueProblem(schema, 1) ?? shapeProblem(schema, 0, { count: 0 });
  if (malformed) return yield error('INVALID_FORM', malformed);
  const fields = fieldsOf(schema);
  const ids = new Set([schema.id]);
  for (const field of everyField(fields)) {
    const { id } = field.settings;
    if (id && ids.has(id))
      yield error('FORM_DUPLICATE_ID', `${nameOf(field)} has an id that is taken. Give it its own.`);
    ids.add(id);
    yield* inSettings(field);
    yield* inBinding(field);
    yield* inExpressions(field);
    yield* inContent(field);
  }
  yield* inPaths(fields);
}

/** A form's defaults and options become variables, so its JSON keeps to the rules of a request's. */
function valueProblem(value: Json, depth: number): string | undefined {
  if (typeof value === 'number' && !Number.isFinite(value)) return 'The form has a number that is too large. Lower it.';
  if (typeof value === 'string' && /[\0\p{Surrogate}]/u.test(value))
    return 'The form has text with a NUL character, or with half a surrogate pair. Remove that.';
  if (typeof value !== 'object' || value === null) return undefined;
  if (depth > MAX_JSON_DEPTH) return `The form's JSON nests more than ${MAX_JSON_DEPTH} levels. Flatten it.`;
  const parts = Array.isArray(value) ? value : Object.entries(value).flat();
  return parts.reduce<string | undefined>((found, part) => found ?? valueProblem(part, depth + 1), undefined);
}

function shapeProblem({ components = [] }: JsonObject, depth: number, seen: { count: number }): string | undefined {
  if (!Array.isArray(components) || !components.every(isObject)) return '"components" must be a list of objects.';
  if (components.length > 0 && depth > MAX_NESTING)
    return `The form nests more than ${MAX_NESTING} levels. Flatten it.`;
  seen.count += components.length;
  if (seen.count > MAX_COMPONENTS) return `The form has more than ${MAX_COMPONENTS} components. Split it.`;
  return components.reduce<string | undefined>(
    (found, inner) => found ?? shapeProblem(inner, depth + 1, seen),
    undefined,
  );
}

function nameOf({ settings: { key, path, id, label } }: Field): string {
  const name = [key, path, id, label].find((value) => typeof value === 'string' && value !== '');
  return typeof name === 'string' ? `The component "${name.slice(0, 80)}"` : 'A component';
}

function* inSettings(field: Field): Findings {
  const { type, settings } = field;
  const invalid = (property: string, what: string): FormFinding =>
    error('FORM_INVALID_SETTING', `${nameOf(field)} has a "${property}" that is not ${what}. Correct or remove it.`);
  if (!TYPES.includes(type)) {
    yield error(
      'FORM_UNKNOWN_TYPE',
      `${nameOf(field)} has the type "${type.slice(0, 80)}". Use one of: ${TYPES.join(', ')}.`,
    );
  }
  for (const property of TEXTS)
    if (typeof (settingOf(settings, property) ?? '') !== 'string') yield invalid(property, 'text');
  for (const property of ['validate', 'appearance', 'layout']) {
    if (settings[property] !== undefined && !isObject(settings[property])) yield invalid(property, 'an object');
  }
  if (typeof settings.id === 'string' && settings.id in Object.prototype) yield invalid('id', 'allowed');
  if (settings.increment && !((decimalOf(settings.increment)?.units ?? 0n) > 0n))
    yield invalid('increment', 'a number above 0');
  for (const property of ['validate.min', 'validate.max', 'validate.minLength', 'validate.maxLength']) {
    const limit = settingOf(settings, property) ?? '';
    if (limit !== '' && !isExpression(limit) && !decimalOf(limit)) yield invalid(property, 'a number or an expression');
  }
  const { defaultRepetitions: rows = 1 } = settings;
  if (typeof rows !== 'number' || !Number.isInteger(rows) || rows < 0 || rows > MAX_ROWS) {
    yield invalid('defaultRepetitions', `a whole number up to ${MAX_ROWS}`);
  } else if (field.kind === 'list' && startingRows([field]) > MAX_ROWS) {
    yield error(
      'FORM_INVALID_SETTING',
      `${nameOf(field)} starts with more than ${MAX_ROWS} rows in all. Lower "defaultRepetitions".`,
    );
  }
  const pattern = settingOf(settings, 'validate.pattern');
  if (typeof pattern === 'string' && matchesPattern(pattern, '', new Evaluator(0)) === undefined) {
    yield invalid(
      'validate.pattern',
      `a regular expression of up to ${MAX_PATTERN_LENGTH} characters that can be checked`,
    );
  }
  const hasOptions = ['values', 'valuesKey', 'valuesExpression'].some((source) => settings[source] !== undefined);
  if ((choosesOne(field) || choosesMany(field)) && !hasOptions) {
    yield warning(
      'FORM_NO_OPTIONS',
      `${nameOf(field)} has no options. Give it "values", "valuesKey" or "valuesExpression".`,
    );
  }
}

function startingRows(fields: Field[]): number {
  const lists = boundFields(fields).filter(([{ kind }]) => kind === 'list');
  return lists.reduce(
    (sum, [{ settings, children }]) => sum + Number(settings.defaultRepetitions ?? 1) * (1 + startingRows(children)),
    0,
  );
}

function* inBinding(field: Field): Findings {
  const { type, path } = field;
  const property = CONTAINER_TYPES.has(type) ? 'path' : 'key';
  if (path.length === 0 && (INPUT_TYPES.has(type) || type === 'dynamiclist')) {
    yield error('FORM_INVALID_KEY', `${nameOf(field)} has no "${property}". Name the variable that it sets.`);
  }
  const bad = path.find((name) => name.trim() === '' || RESERVED.has(name) || !Number.isNaN(Number(name)));
  if (bad !== undefined || path.length > MAX_NESTING) {
    const rule = `Join up to ${MAX_NESTING} names with dots; none may be empty, a number, or one of ${[...RESERVED].join(', ')}.`;
    yield error('FORM_INVALID_KEY', `${nameOf(field)} has a "${property}" that cannot be used. ${rule}`);
  }
}

function claimsOf(fields: Field[], prefix: string[]): [Field, string[]][] {
  return fields.flatMap((field): [Field, string[]][] => {
    const path = [...prefix, ...field.path];
    const own: [Field, string[]][] = field.path.length > 0 ? [[field, path]] : [];
    return [...own, ...(field.kind === 'group' ? claimsOf(field.children, path) : [])];
  });
}

/** No two fields may share a value, or have one inside the other. */
function* inPaths(fields: Field[]): Findings {
  const [owned, passed] = [new Set<string>(), new Set<string>()];
  for (const [field, path] of claimsOf(fields, [])) {
    const outer = path.map((_, length) => path.slice(0, length).join('.'));
    const own = path.join('.');
    if (owned.has(own) || (field.kind !== 'group' && passed.has(own)) || outer.some((prefix) => owned.has(prefix))) {
      yield error(
        'FORM_DUPLICATE_KEY',
        `${nameOf(field)} sets "${own}", as another field does, in whole or in part. Change one key.`,
      );
    }
    (field.kind === 'group' ? passed : owned).add(own);
    for (const prefix of outer) passed.add(prefix);
    if (field.kind === 'list') yield* inPaths(field.children);
  }
}

const sourcesIn = (parts: TemplatePart[]): string[] =>
  parts.flatMap((part) =>
    part.kind === 'text' ? [] : [part.source, ...('parts' in part ? sourcesIn(part.parts) : [])],
  );

function* inExpressions(field: Field): Findings {
  const check = function* (property: string, source: string, report: typeof error): Findings {
    const parsed = source.trim() === '' ? undefined : parse(source);
    if (!(parsed instanceof FeelSyntaxError)) return;
    yield report('FORM_INVALID_EXPRESSION', `${nameOf(field)} has invalid FEEL in "${property}": ${parsed.message}`);
  };
  for (const [property, source] of expressionsOf(field)) yield* check(property, source, error);
  for (const [property, template] of templatesOf(field)) {
    for (const source of sourcesIn(parseTemplate(template))) yield* check(property, source, warning);
  }
}

function* inContent(field: Field): Findings {
  const {
    type,
    settings: { source, text, content },
  } = field;
  const markup = [text, content].filter((part) => typeof part === 'string').join('');
  const hasImage =
    type === 'image' ? typeof source === 'string' && /^https?:/i.test(source) : OUTSIDE_IMAGE.test(markup);
  if (type === 'iframe' || type === 'documentPreview' || hasImage) {
    const cause = `${nameOf(field)} has content from another site, which the web app never loads.`;
    yield warning(
      'FORM_EXTERNAL_CONTENT',
      `${cause} Link to it from a text view, or give an image as a data: address.`,
    );
  }
  if (type === 'text' && isExpression(text) && /"#+ |\*\*[^\d\s]|\]\(/.test(text)) {
    const advice = 'Write the Markdown as a template, such as **Total:** {{total}}.';
    yield warning(
      'FORM_MARKUP_IN_EXPRESSION',
      `${nameOf(field)} computes its text, which is shown as it is. ${advice}`,
    );
  }
}
