import { Form } from '@bpmn-io/form-js-viewer';
import type { Variables } from '@millrace/api';
import {
  type Broken,
  checkSubmission,
  entriesIn,
  type FieldProblem,
  isSame,
  labelFor,
  overlaid,
  startingData,
  withDraft,
} from '@millrace/forms';
import type { FormResult } from '../form-view.tsx';
import { t } from '../messages.ts';
import { fieldsModule } from './fields.ts';
import { languageModule } from './language.ts';

interface Content {
  label: string | undefined;
  schema: Variables;
  values: Variables;
  draft: Variables;
  readOnly: boolean;
}

interface Listeners {
  onReady(): void;
  onChange(draft: Variables): void;
  onSubmit(result: FormResult): void;
  /** Problems that belong to no field on the screen. */
  onNotices(notices: string[]): void;
}

const CONTROLS = ':is(input, textarea, select, button):not(:disabled, [type=file], [tabindex="-1"])';

const describe = (broken: Broken): string =>
  broken.rule === 'custom' ? broken.message : t(broken.rule, 'limit' in broken ? { limit: broken.limit } : {});

/** form-js draws the form; what it holds is checked by the code that the server runs. */
export class OpenForm {
  private readonly form: Form;
  private starting: Variables = {};
  private changes: Variables;
  private problems: readonly FieldProblem[] = [];
  private refusal: readonly FieldProblem[] = [];
  /** Nobody is told of mistakes before they first try to submit. */
  private isChecking = false;
  private answer: Variables = {};
  private isOpen = false;
  private isClosed = false;

  constructor(
    private readonly container: HTMLElement,
    private readonly content: Content,
    private readonly listeners: Listeners,
  ) {
    const { label, schema, readOnly, draft } = content;
    this.changes = draft;
    this.form = new Form({
      container,
      debounce: false,
      properties: { readOnly, ariaLabel: label, textLinkTarget: '_blank' },
      additionalModules: [languageModule(schema), fieldsModule((path) => this.messagesAt(path))],
    } as ConstructorParameters<typeof Form>[0]);
    listeners.onNotices([]);
    this.open().catch((error: unknown) => {
      listeners.onNotices([t('cannotShow', { reason: error instanceof Error ? error.message : String(error) })]);
    });
  }

  submit(answer: Variables = {}): FormResult | undefined {
    if (!this.isOpen || this.content.readOnly) return undefined;
    // The answer is not left in the form, where it would pass for the person's next choice.
    const result = this.result(answer);
    [this.isChecking, this.refusal, this.problems] = [true, [], this.check(result.variables)];
    this.answer = answer;
    this.redraw({ focus: true });
    return this.problems.length > 0 ? undefined : result;
  }

  showRefusal(refusal: readonly FieldProblem[]): void {
    this.refusal = refusal;
    if (this.isOpen) this.redraw({ focus: refusal.length > 0 });
  }

  focus(): void {
    this.container.querySelector<HTMLElement>(CONTROLS)?.focus();
  }

  close(): void {
    [this.isOpen, this.isClosed] = [false, true];
    this.form.destroy();
  }

  private async open(): Promise<void> {
    const { schema, values, draft } = this.content;
    this.starting = startingData(schema, values);
    const imported = this.form.importSchema({ ...schema, type: 'default' }, this.starting);
    // Before the first drawing, as some fields keep the value that they were first drawn with.
    if (this.form._getState().schema) this.form._setState({ data: withDraft(schema, values, draft, Date.now()) });
    await imported;
    if (this.isClosed) return;
    this.changes = this.currentChanges();
    this.form.on('field.updated', ({ fieldInstance }: { fieldInstance: { valuePath: unknown[] } }) => {
      queueMicrotask(() => this.changed(fieldInstance.valuePath.join('.')));
    });
    this.form.on('reset', () => queueMicrotask(() => this.changed('')));
    this.form.on('submit', () => {
      const result = this.submit();
      if (result) this.listeners.onSubmit(result);
    });
    this.isOpen = true;
    this.redraw({ focus: false });
    this.listeners.onReady();
  }

  private currentChanges(): Variables {
    return entriesIn(this.content.schema, this.form._getState().data, { since: this.starting });
  }

  /** Fields also report values that they merely computed or were drawn with. */
  private changed(path: string): void {
    if (!this.isOpen) return;
    const changes = this.currentChanges();
    const isEdit = !isSame(changes, this.changes);
    this.changes = changes;
    if (isEdit) {
      this.refusal = this.refusal.filter((problem) => path !== '' && !`${problem.path}.`.startsWith(`${path}.`));
      this.listeners.onChange(changes);
    }
    if (!this.isChecking && !isEdit) return;
    const problems = this.isChecking ? this.check(this.result(this.answer).variables) : [];
    if (!isEdit && JSON.stringify(problems) === JSON.stringify(this.problems)) return;
    this.problems = problems;
    this.redraw({ focus: false });
  }

  private result(answer: Variables): FormResult {
    const files: File[] = [];
    const registry = this.form.get<{ getFiles(reference: string): File[] }>('fileRegistry');
    const namesOf = (reference: string): string[] => {
      files.push(...registry.getFiles(reference));
      return registry.getFiles(reference).map(({ name }) => name);
    };
    const entries = entriesIn(this.content.schema, this.form._getState().data, { files: namesOf });
    return { variables: overlaid(entries, answer), files };
  }

  private check(variables: Variables): FieldProblem[] {
    const { schema, values } = this.content;
    const { problems } = checkSubmission(schema, values, variables, { now: Date.now(), describe });
    // A half-typed date has no value, and would otherwise be dropped without a word.
    const incomplete = [...this.container.querySelectorAll('input')]
      .filter(({ validity }) => validity.badInput)
      .map((input) => ({
        path: input.closest<HTMLElement>('[data-path]')?.dataset.path ?? '',
        message: t('incomplete'),
      }));
    return [...incomplete, ...problems.filter(({ path }) => !incomplete.some((other) => other.path === path))];
  }

  private messagesAt(path: string): string[] {
    const all = [...this.problems, ...this.refusal];
    return [...new Set(all.filter((problem) => problem.path === path).map(({ message }) => message))];
  }

  private redraw({ focus }: { focus: boolean }): void {
    this.form._setState({});
    // form-js draws in a microtask of its own, which comes first.
    queueMicrotask(() => {
      if (!this.isOpen) return;
      const fields = [...this.container.querySelectorAll<HTMLElement>('[data-path]')];
      const drawn = new Set(fields.map(({ dataset }) => dataset.path));
      const unplaced = [...this.problems, ...this.refusal].filter(({ path }) => !drawn.has(path));
      const notices = unplaced.map(({ path, message }) =>
        path ? t('problemAt', { name: labelFor(path), message }) : message,
      );
      this.listeners.onNotices([...new Set(notices)]);
      if (!focus) return;
      const first = fields.find(({ dataset }) => this.messagesAt(dataset.path ?? '').length > 0);
      first?.querySelector<HTMLElement>(CONTROLS)?.focus({ preventScroll: true });
      (first ?? (notices.length > 0 ? this.container.parentElement : undefined))?.scrollIntoView({
        block: first ? 'center' : 'start',
      });
    });
  }
}
