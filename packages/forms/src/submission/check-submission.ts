import type { Json, JsonObject } from '@millrace/feel';
import { Evaluator, TooCostly } from '../expressions/evaluator.ts';
import type { FormSchema } from '../fields/field.ts';
import { choosesMany, choosesOne } from '../fields/options.ts';
import { type Broken, brokenRules, describeBroken } from '../fields/rules.ts';
import { amongOptions, whyImpossible } from '../fields/values.ts';
import { copyOf, isObject, type Path, pathText, setAt, valueAt } from '../json.ts';
import { Filling } from './filling.ts';
import type { Slot } from './slots.ts';
import { ROW } from './starting-data.ts';
import { strangersIn } from './strangers.ts';

export interface FieldProblem {
  /** Such as `lines.0.price`. Empty for the form as a whole. */
  path: string;
  message: string;
}

export interface Submission {
  /** Whole variables, ready to be set. Empty if there are problems. */
  variables: JsonObject;
  problems: FieldProblem[];
}

export interface SubmissionOptions {
  now: number;
  /**
   * All the variables, shown or not. A field with the key `invoice.note` sets the whole of `invoice`, whose other
   * entries are taken from here. The result may then hold what the person must not see. Default: the shown ones.
   */
  stored?: JsonObject;
  /** Words a broken rule, for example in another language. */
  describe?: (broken: Broken) => string;
}

const MAX_PROBLEMS = 100;

/**
 * Checks what was sent for a form. Values for hidden, read-only and computed fields are ignored, as a browser echoes
 * some of them; a name that the form does not have is a problem. A field that is left out keeps its starting value.
 */
export function checkSubmission(
  schema: FormSchema,
  variables: JsonObject,
  submitted: JsonObject,
  { now, stored = variables, describe = describeBroken }: SubmissionOptions,
): Submission {
  try {
    const filling = new Filling(schema, variables, submitted, new Evaluator(now));
    const result = new Result(filling, stored, describe);
    filling.eachVisible((slot) => result.take(slot));
    const { problems } = result;
    for (const path of strangersIn(filling.fields, submitted)) {
      if (problems.length >= MAX_PROBLEMS) break;
      problems.push({ path: pathText(path), message: 'The form has no such field. Leave it out.' });
    }
    return { variables: problems.length > 0 ? {} : result.variables, problems: problems.slice(0, MAX_PROBLEMS) };
  } catch (error) {
    if (!(error instanceof TooCostly)) throw error;
    const message =
      'The form takes too long to check with this much data. Use fewer rows, or simplify its expressions.';
    return { variables: {}, problems: [{ path: '', message }] };
  }
}

/** Gathers the variables and the problems of a filled form. */
class Result {
  readonly variables: JsonObject = {};
  readonly problems: FieldProblem[] = [];

  constructor(
    private readonly filling: Filling,
    private readonly stored: JsonObject,
    private readonly describe: (broken: Broken) => string,
  ) {}

  /** Whether to go on into the slot's children. */
  take(slot: Slot): boolean {
    const { field } = slot;
    if (field.kind === 'group') return true;
    const path = pathText(slot.path);
    const refusal = this.filling.refusals.get(path);
    if (refusal !== undefined) this.problems.push({ path, message: refusal });
    else if (field.kind === 'list') this.takeRows(slot);
    else this.takeValue(slot);
    return refusal === undefined;
  }

  private takeRows({ path }: Slot): void {
    const [rows, stored] = [valueAt(this.filling.data, path), this.storedAt(path)];
    if (!Array.isArray(rows)) return;
    const originOf = (mark: Json | undefined): Json | undefined =>
      typeof mark === 'number' ? valueAt(stored, [mark]) : undefined;
    this.write(
      path,
      rows.map((row) => originOf(valueAt(row, [ROW])) ?? {}),
    );
  }

  private takeValue(slot: Slot): void {
    const { filling } = this;
    const { field, path } = slot;
    const [wasEntered, stored] = [filling.entered.has(pathText(path)), this.storedAt(path)];
    let value = valueAt(filling.data, path) ?? null;
    if (filling.isLocked(slot) && !wasEntered) {
      const { defaultValue, disabled } = field.settings;
      if (stored === undefined && defaultValue !== undefined && !disabled) this.write(path, value);
      return;
    }
    if (field.type === 'expression' && field.settings.computeOn === 'presubmit') value = filling.computed(slot);
    if (choosesOne(field) || choosesMany(field)) {
      // A later entry may have withdrawn an option. A starting value that is not on offer is just dropped.
      const options = filling.optionsAt(slot);
      const message =
        filling.changed.has(pathText(path)) && whyImpossible(field, value, options, filling.evaluator.now);
      if (message) return void this.problems.push({ path: pathText(path), message });
      value = amongOptions(field, value, options);
    }
    for (const broken of brokenRules(field.settings, value, filling.evaluator, filling.namesAt(slot))) {
      this.problems.push({ path: pathText(path), message: this.describe(broken) });
    }
    if (stored === null && value === '') value = null;
    if (wasEntered || stored === undefined || field.type === 'expression') this.write(path, value);
  }

  /** Rows may have moved, so within a variable that is already being written, that is where to look. */
  private storedAt(path: Path): Json | undefined {
    return valueAt(valueAt(this.variables, path.slice(0, 1)) === undefined ? this.stored : this.variables, path);
  }

  private write(path: Path, value: Json): void {
    const name = path.slice(0, 1);
    const whole = valueAt(this.stored, name);
    if (isObject(whole) && valueAt(this.variables, name) === undefined) setAt(this.variables, name, copyOf(whole));
    setAt(this.variables, path, copyOf(value));
  }
}
