import type { JsonObject } from '@millrace/feel';
import { isTemplate } from './expressions/template.ts';
import { boundFields, type Field, fieldsOf, type FormSchema, settingOf } from './fields/field.ts';
import { choosesOne, type Option, optionsOf } from './fields/options.ts';
import { meansApproval, yesAndNo } from './generated/labels.ts';
import { isSame, setAt, valueAt } from './json.ts';
import { checkSubmission } from './submission/check-submission.ts';

export interface Answer {
  label: string;
  /** What to submit to give it. */
  variables: JsonObject;
}

interface Question {
  path: string[];
  options: Option[];
}

const MAX_OPTIONS = 4;

const isRequired = ({ settings }: Field): boolean => Boolean(settingOf(settings, 'validate.required'));

function choicesOf(field: Field, name: string): Option[] {
  if (choosesOne(field)) return optionsOf(field, {}).filter(({ label }) => !isTemplate(label));
  if (field.type !== 'checkbox') return [];
  const [yes, no] = yesAndNo(name);
  return [
    { label: yes, value: true },
    { label: no, value: false },
  ];
}

/** The one field that decides: the only one to fill in, the only one named like a decision, or the only required choice. */
function questionOf(schema: FormSchema): Question | undefined {
  const editable = boundFields(fieldsOf(schema)).filter(
    ([{ type, settings }]) => type !== 'expression' && settings.readonly !== true && !settings.disabled,
  );
  const questions = editable
    .map(([field, path]) => ({ field, path, options: choicesOf(field, path.join('.')) }))
    .filter(({ options }) => options.length > 1 && options.length <= MAX_OPTIONS);
  const ranks = [
    editable.length === 1 ? questions : [],
    questions.filter(({ path }) => meansApproval(path.join('.'))),
    questions.filter(({ field }) => isRequired(field) && choosesOne(field)),
  ];
  const [only, ...rivals] = ranks.find((rank) => rank.length > 0) ?? [];
  return rivals.length === 0 ? only : undefined;
}

/** The answers that complete the form by themselves. One that needs more, such as a reason to reject, is left out. */
export function answersOf(schema: FormSchema): Answer[] {
  const { path = [], options = [] } = questionOf(schema) ?? {};
  return options.flatMap(({ label, value }) => {
    const variables: JsonObject = {};
    setAt(variables, path, value);
    const result = checkSubmission(schema, {}, variables, { now: 0 });
    return isSame(valueAt(result.variables, path), value) ? [{ label, variables }] : [];
  });
}

/** The label of the answer that a completion's variables give. */
export function answerIn(schema: FormSchema, variables: JsonObject): string | undefined {
  const question = questionOf(schema);
  return question?.options.find(({ value }) => isSame(value, valueAt(variables, question.path)))?.label;
}
