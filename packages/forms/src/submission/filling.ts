import type { Json, JsonObject } from '@millrace/feel';
import { Evaluator, isExpression, type Names, TooCostly } from '../expressions/evaluator.ts';
import { type Field, fieldsOf, type FormSchema, MAX_ROWS, settingOf } from '../fields/field.ts';
import { choosesMany, choosesOne, type Option, optionsOf } from '../fields/options.ts';
import { asEntered, whyImpossible } from '../fields/values.ts';
import { copyOf, isObject, isSame, type Path, pathText, setAt, valueAt } from '../json.ts';
import { originsOf } from './rows.ts';
import { eachSlot, namesAt, type Slot, slotsIn } from './slots.ts';
import { fillDefaults, ROW, startingData } from './starting-data.ts';

const MAX_COMPUTING_ROUNDS = 20;
const STEPS_PER_SLOT = 10;
/** More would use up the budget anyway, but only after seconds of copying. */
const MAX_SLOTS = 125_000;

/**
 * Fills a form in as a person would have to. From its starting values, it enters what was sent in the fields that are
 * visible and editable, sees what that opens up, and goes on. So no sent value can unlock a field unless a person could
 * have entered it.
 */
export class Filling {
  readonly fields: Field[];
  readonly data: JsonObject;
  /** Paths of the fields and lists that took what was sent. */
  readonly entered = new Set<string>();
  /** Those of them whose value it changed. */
  readonly changed = new Set<string>();
  /** Why the others did not, by path. */
  readonly refusals = new Map<string, string>();
  private readonly starting: JsonObject;
  /** What expressions read: the data, less what hidden fields hold. */
  private readable: JsonObject = {};
  private rowsAdded = 0;

  /** Throws `TooCostly`. */
  constructor(
    schema: FormSchema,
    private readonly variables: JsonObject,
    private readonly sent: JsonObject,
    readonly evaluator: Evaluator,
  ) {
    this.fields = fieldsOf(schema);
    if (slotsIn(this.fields, variables) > MAX_SLOTS) throw new TooCostly('The lists are too long.');
    this.starting = startingData(schema, variables);
    this.data = copyOf(this.starting);
    do this.compute();
    while (this.enterWhatIsOpen());
  }

  namesAt({ rows }: Slot): Names {
    return namesAt(this.readable, rows);
  }

  eachVisible(visit: (slot: Slot) => boolean): void {
    eachSlot(this.fields, this.data, (slot) => !this.isHidden(slot, this.readable) && visit(slot));
  }

  /** A read-only group or list locks all that is in it. */
  isLocked(slot: Slot): boolean {
    if (slot.container && this.isLocked(slot.container)) return true;
    const { readonly, disabled } = slot.field.settings;
    return Boolean(
      disabled || (isExpression(readonly) ? this.evaluator.holds(readonly, this.namesAt(slot)) : readonly),
    );
  }

  optionsAt(slot: Slot): Option[] {
    if (!choosesOne(slot.field) && !choosesMany(slot.field)) return [];
    const options = optionsOf(slot.field, this.starting, (source) => this.evaluator.value(source, this.namesAt(slot)));
    this.evaluator.spend(options.length);
    return options;
  }

  /** The value of an expression field. */
  computed(slot: Slot): Json {
    return this.evaluator.value(slot.field.settings.expression, this.namesAt(slot)) ?? null;
  }

  private isHidden({ field, rows }: Slot, data: JsonObject): boolean {
    this.evaluator.spend(STEPS_PER_SLOT);
    return this.evaluator.holds(settingOf(field.settings, 'conditional.hide'), namesAt(data, rows));
  }

  /** As in form-js, a variable of which nothing is left falls back to its starting value. */
  private refreshReadable(): void {
    const visible = this.unmarked(this.data);
    const drop = ({ field, path }: Slot): boolean => {
      if (field.kind !== 'group') removeAt(visible, path);
      return field.kind === 'group';
    };
    eachSlot(this.fields, this.data, (slot) => {
      if (!this.isHidden(slot, this.data)) return true;
      if (drop(slot)) eachSlot(slot.field.children, this.data, drop, slot);
      return false;
    });
    const fallen = Object.entries(this.starting).filter(([name]) => !Object.hasOwn(visible, name));
    this.readable = { ...this.unmarked(Object.fromEntries(fallen)), ...visible };
  }

  private unmarked(data: JsonObject): JsonObject {
    const text = JSON.stringify(data, (key, value: Json) => (key === ROW ? undefined : value));
    this.evaluator.spend(text.length / 16);
    return JSON.parse(text);
  }

  /** Brings expression fields up to date. One that reads itself reads its starting value, and so comes to rest. */
  private compute(): void {
    for (let round = 0, hasChanged = true; hasChanged && round < MAX_COMPUTING_ROUNDS; round++) {
      hasChanged = false;
      this.refreshReadable();
      this.eachVisible((slot) => {
        const { field, path } = slot;
        if (field.type !== 'expression' || field.settings.computeOn === 'presubmit' || this.isLocked(slot)) return true;
        setAt(this.readable, path, valueAt(this.starting, path) ?? null);
        const value = this.computed(slot);
        hasChanged ||= !isSame(value, valueAt(this.data, path));
        setAt(this.readable, path, value);
        setAt(this.data, path, value);
        return true;
      });
    }
  }

  /** Whether anything was entered. */
  private enterWhatIsOpen(): boolean {
    const before = this.entered.size;
    this.eachVisible((slot) => {
      const { field, path } = slot;
      const [key, value] = [pathText(path), valueAt(this.sent, path)];
      if (field.kind === 'group' || this.entered.has(key)) return true;
      if (value === undefined || field.type === 'expression') return true;
      if (field.kind === 'input' && this.isLocked(slot)) return false;
      const refusal = field.kind === 'list' ? this.enterRows(slot, value) : this.enterValue(slot, value);
      if (refusal === undefined) {
        this.entered.add(key);
        this.refusals.delete(key);
      } else this.refusals.set(key, refusal);
      // New rows wait for the next round, when expressions can read them.
      return false;
    });
    return this.entered.size > before;
  }

  private enterValue(slot: Slot, value: Json): string | undefined {
    const { field, path } = slot;
    if (isSame(value, valueAt(this.data, path))) return undefined;
    const options = this.optionsAt(slot);
    this.evaluator.spend(Array.isArray(value) ? (Math.min(value.length, options.length) * options.length) / 4 : 0);
    const refusal = whyImpossible(field, value, options, this.evaluator.now);
    if (refusal !== undefined) return refusal;
    setAt(this.data, path, copyOf(asEntered(field, value)));
    this.changed.add(pathText(path));
    return undefined;
  }

  private enterRows(slot: Slot, sent: Json): string | undefined {
    const { field, path } = slot;
    if (!Array.isArray(sent) || !sent.every((row) => row === null || isObject(row))) return 'Send a list of objects.';
    const current = valueAt(this.data, path);
    const starting = Array.isArray(current) ? current.filter(isObject) : [];
    if (field.settings.allowAddRemove === false || this.isLocked(slot)) {
      const isInPlace = (row: Json, index: number): boolean => (valueAt(row, [ROW]) ?? index) === index;
      if (sent.length === starting.length && sent.every(isInPlace)) return undefined;
      return `Rows cannot be added, moved or removed here. Send the ${starting.length} that the list has.`;
    }
    const added = Math.max(0, sent.length - starting.length);
    if (this.rowsAdded + added > MAX_ROWS) return `At most ${MAX_ROWS} rows can be added to a form. Remove some.`;
    this.evaluator.spend((sent.length * starting.length) / 16);
    const origins = originsOf(field, sent, starting);
    if (!origins) return `"${ROW}" must be null or the position of a stored row, each used once. Open the form again.`;
    this.rowsAdded += added;
    const newRow = (): JsonObject => {
      const row = fillDefaults(field.children, { [ROW]: null }, this.variables);
      this.evaluator.spend(JSON.stringify(row).length);
      return row;
    };
    setAt(
      this.data,
      path,
      origins.map((origin) => starting[origin ?? -1] ?? newRow()),
    );
    return undefined;
  }
}

/** Also removes the objects that this leaves empty. */
function removeAt(root: JsonObject, path: Path): void {
  const [outer, name] = [path.slice(0, -1), path.at(-1)];
  const holder = valueAt(root, outer);
  if (!isObject(holder) || typeof name !== 'string') return;
  delete holder[name];
  if (Object.keys(holder).length === 0) removeAt(root, outer);
}

/** The form's data with what is still possible of a draft entered. Read-only values are today's, not the draft's. */
export function withDraft(schema: FormSchema, variables: JsonObject, draft: JsonObject, now: number): JsonObject {
  try {
    return new Filling(schema, variables, draft, new Evaluator(now)).data;
  } catch (error) {
    if (error instanceof TooCostly) return startingData(schema, variables);
    throw error;
  }
}
