import { FormEditor } from '@bpmn-io/form-js-editor';
import { checkForm, isObject } from '@millrace/forms';
import type { Json } from '@millrace/api';
import type { Problem } from '@millrace/xml';
import { Store } from '../../../shared/store.ts';
import type { Undoable } from '../editing/editor-bar.tsx';
import { HeldBack } from '../editing/held-back.ts';
import type { Editor } from '../editing/session.ts';
import type { FormJsEditor, SettingsGroup } from './libraries.ts';
import { t } from './messages.ts';
import { addField, moveField, removeField } from './shortcuts.ts';

/** form-js would fail on these, or drop what it does not understand. */
const UNFIT = new Set(['INVALID_FORM', 'FORM_UNKNOWN_TYPE', 'FORM_DUPLICATE_ID']);

export function parseForm(content: string): Json {
  try {
    return JSON.parse(content.replace(/^\uFEFF/, '')) as Json;
  } catch (error) {
    throw new Error(t('notJson', { reason: (error as Error).message }), { cause: error });
  }
}

/** form-js would give every field a row at the first edit, which undoing that edit does not take back. */
function giveRows(container: Json, newRow: () => string): void {
  const components = isObject(container) && Array.isArray(container.components) ? container.components : [];
  for (const field of components.filter(isObject)) {
    const layout = isObject(field.layout) ? field.layout : {};
    field.layout = { ...layout, row: layout.row || newRow() };
    giveRows(field, newRow);
  }
}

/** form-js folds every group, which hides the label and the key that each new field needs. */
const unfoldGeneral = (groups: SettingsGroup[]): SettingsGroup[] =>
  groups.map((group) => (group.id === 'general' ? { ...group, shouldOpen: true } : group));
const AFTER_OWN_GROUPS = 500;

/** form-js's editor, with what it lacks for a keyboard and a click. */
export class Designer implements Editor, Undoable {
  readonly history: Undoable['history'] = new Store<ReturnType<Undoable['history']['get']>>(undefined);
  private readonly held = new HeldBack();
  private readonly form: FormJsEditor;
  private readonly listening = new AbortController();
  private schemaVersion = 0;
  /** What form-js calls a form that has no id. */
  private madeUpId: string | undefined;

  constructor(private readonly container: HTMLElement) {
    this.form = new FormEditor({
      container,
      feelPopupContainer: container,
      propertiesPanel: { feelPopupContainer: container },
      additionalModules: [{ debounce: ['value', this.held.debounce] }],
    }) as unknown as FormJsEditor;
    this.form.get('propertiesPanel').registerProvider({ getGroups: () => unfoldGeneral }, AFTER_OWN_GROUPS);
    this.onChange(() => this.history.set({ stack: this.form.get('commandStack') }));
    const { signal } = this.listening;
    container.addEventListener('click', (event) => this.onClick(event), { signal });
    container.addEventListener('keydown', (event) => this.onKeyDown(event), { signal, capture: true });
  }

  async load(content: string): Promise<void> {
    const schema = parseForm(content);
    const unfit = checkForm(schema).find(({ code }) => UNFIT.has(code));
    if (unfit) throw new Error(unfit.message);
    const selected = this.form.get('selection').get();
    this.held.cancel();
    giveRows(schema, () => this.form.get('formLayouter').nextRowId());
    await this.form.importSchema(schema);
    this.schemaVersion = isObject(schema) ? Number(schema.schemaVersion) || 0 : 0;
    this.madeUpId = isObject(schema) && schema.id ? undefined : this.form.saveSchema().id;
    const again = this.form.get('formFieldRegistry').get(selected?.id);
    if (again) this.form.get('selection').set(again);
    this.history.set({ stack: this.form.get('commandStack') });
  }

  write(): string {
    const schema = this.form.saveSchema();
    // form-js would pass a newer file off as one of its own version.
    const schemaVersion = Math.max(schema.schemaVersion, this.schemaVersion);
    // Without an id, a form is known by its file's name. Diagrams that use it would lose it.
    const id = schema.id === this.madeUpId ? undefined : schema.id;
    return `${JSON.stringify({ ...schema, id, schemaVersion }, null, 2)}\n`;
  }

  commit(): void {
    this.held.flush();
  }

  onChange(listener: () => void): void {
    this.form.on('commandStack.changed', listener);
  }

  /** A problem names its field by the first of these that it has. */
  show({ message }: Pick<Problem, 'message'>): void {
    const field = this.form
      .get('formFieldRegistry')
      .getAll()
      .findLast(({ key, path, id }) => message.includes(`component "${(key || path || id).slice(0, 80)}"`));
    if (field) this.form.get('selection').set(field);
  }

  destroy(): void {
    this.listening.abort();
    this.held.cancel();
    this.form.destroy();
  }

  private onClick({ target }: MouseEvent): void {
    const type = (target as Element).closest<HTMLElement>('.fjs-palette-field')?.dataset.fieldType;
    if (!type) return;
    this.commit();
    addField(this.form, type);
  }

  private onKeyDown(event: KeyboardEvent): void {
    const target = event.target as HTMLElement;
    // The button's click adds the field, so form-js must not add one too.
    if (event.key === 'Enter' && target.matches('.fjs-palette-field')) return event.stopPropagation();
    const field = target.matches('.fjs-element') && this.form.get('formFieldRegistry').get(target.dataset.id);
    if (!field) return;
    const direction = event.altKey && (event.key === 'ArrowUp' ? 'up' : event.key === 'ArrowDown' && 'down');
    if (!direction && event.key !== 'Delete' && event.key !== 'Backspace') return;
    event.preventDefault();
    event.stopPropagation();
    this.commit();
    if (direction) moveField(this.form, field, direction);
    else removeField(this.form, field);
    const next = direction ? field : this.form.get('selection').get();
    // After form-js has drawn it anew.
    requestAnimationFrame(() => {
      const element = this.container.querySelector<HTMLElement>(
        `.fjs-element[data-id="${CSS.escape(next?.id ?? '')}"]`,
      );
      (element ?? this.container.querySelector<HTMLElement>('.fjs-container'))?.focus();
    });
  }
}
