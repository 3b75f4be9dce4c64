import 'bpmn-js/dist/assets/diagram-js.css';
import 'dmn-js/dist/assets/dmn-js-shared.css';
import 'dmn-js/dist/assets/dmn-js-drd.css';
import 'dmn-js/dist/assets/dmn-js-decision-table.css';
import 'dmn-js/dist/assets/dmn-js-decision-table-controls.css';
import 'dmn-js/dist/assets/dmn-js-literal-expression.css';
import 'dmn-js/dist/assets/dmn-js-boxed-expression.css';
import 'dmn-js/dist/assets/dmn-js-boxed-expression-controls.css';
import 'dmn-js/dist/assets/dmn-font/css/dmn.css';
import '../editing/code.css';
import './decision.css';
import Modeler from 'dmn-js/lib/Modeler';
import Viewer from 'dmn-js/lib/NavigatedViewer';
import { language } from '../../../shared/i18n/language.ts';
import { Store } from '../../../shared/store.ts';
import type { Canvas } from '../diagram/model/types.ts';
import { fit } from '../diagram/modules/view.ts';
import type { CommandStack, Undoable } from '../editing/editor-bar.tsx';
import { HeldBack } from '../editing/held-back.ts';
import type { Editor } from '../editing/session.ts';
import { readDecisions, type DecisionFile } from './reading/read-decisions.ts';

export interface View {
  id: string;
  name?: string;
  type: 'drd' | 'decisionTable' | 'literalExpression' | 'boxedExpression';
}

interface Services {
  canvas: Canvas;
  commandStack: CommandStack;
  directEditing: { complete(): void };
  elementRegistry: { get(id: string): object | undefined };
  selection: { select(element: object): void };
}

interface ViewEditor {
  get<Name extends keyof Services>(name: Name, isRequired: false): Services[Name] | null;
  on(event: string, listener: () => void): void;
}

interface DmnJs {
  importXML(xml: string, options: { open: false }): Promise<unknown>;
  saveXML(options: { format: true }): Promise<{ xml: string }>;
  getViews(): View[];
  getActiveView(): View | null | undefined;
  getActiveViewer(): ViewEditor | null | undefined;
  open(view: View): Promise<unknown>;
  on(event: string, listener: (event: { viewer: ViewEditor; error?: Error | null }) => void): void;
  destroy(): void;
}

export interface Shown {
  file?: DecisionFile;
  views: View[];
  view?: View;
  /** Why the view could not be drawn. */
  fault?: string;
}

/** dmn-js's words are their own keys, in the catalogue `dmn`. */
const translate = (text: string, values: Record<string, string> = {}): string =>
  (language.translation[`dmn.${text}`] ?? text).replaceAll(/\{(\w+)\}/g, (whole, key: string) => values[key] ?? whole);

/** Its menus close when the focus moves, and a press on an entry would move it to the page before the click arrives. */
function keepFocus(event: MouseEvent): void {
  const target = event.target as Element;
  const menu = target.closest('.context-menu, .dms-select-options');
  const control = target.closest('input, select, textarea, button, [contenteditable], [tabindex], .cm-editor');
  if (menu && !menu.contains(control)) event.preventDefault();
}

/** A name that is being typed on the diagram keeps every key from the page, also those that save or open the palette. */
function passOnShortcut(event: KeyboardEvent): void {
  const isShortcut = (event.ctrlKey || event.metaKey) && (event.key === 's' || event.key === 'k');
  if (!isShortcut || !(event.target as Element).closest('.djs-direct-editing-parent')) return;
  event.preventDefault();
  document.dispatchEvent(new KeyboardEvent('keydown', event));
}

/** dmn-js with a file in it: its editor, or its viewer if the editor would damage the file. */
export class DecisionStage implements Editor, Undoable {
  readonly history: Undoable['history'] = new Store<ReturnType<Undoable['history']['get']>>(undefined);
  readonly shown = new Store<Shown>({ views: [] });
  private readonly held = new HeldBack();
  private readonly listeners: (() => void)[] = [];
  private readonly observer = new ResizeObserver(() => this.service('canvas')?.resized());
  private dmn: DmnJs | undefined;
  private file: DecisionFile | undefined;
  private fault: string | undefined;

  constructor(private readonly container: HTMLElement) {
    this.observer.observe(container);
    container.addEventListener('mousedown', keepFocus, { capture: true });
    container.addEventListener('keydown', passOnShortcut, { capture: true });
  }

  async load(content: string): Promise<void> {
    const file = await readDecisions(content);
    const earlier = this.dmn?.getActiveView()?.id;
    this.held.cancel();
    this.dmn?.destroy();
    const dmn = this.create(file.losses.length > 0 ? Viewer : Modeler);
    [this.dmn, this.file] = [dmn, file];
    await dmn.importXML(file.xml, { open: false });
    const views = dmn.getViews();
    const only = views.length === 2 ? views[1] : undefined;
    await this.open((views.find(({ id }) => id === earlier) ?? only ?? views[0])?.id);
  }

  /** Opens the view of a decision. For any other element, it selects that on the diagram. */
  async open(id: string | undefined): Promise<void> {
    const views = this.dmn?.getViews() ?? [];
    const view = views.find((each) => each.id === id) ?? views[0];
    if (!view) return;
    this.commit();
    // A failure is shown in the view's place.
    if (view.id !== this.dmn?.getActiveView()?.id) await this.dmn?.open(view).catch(() => undefined);
    const element = id && id !== view.id && this.service('elementRegistry')?.get(id);
    if (element) this.service('selection')?.select(element);
    this.publish();
  }

  /** Rule and column count from 1, and the first cell of a row is its number. */
  focusCell(rule: number | undefined, column = 1): void {
    const row = this.container.querySelector(rule ? `tbody > tr:nth-child(${rule})` : 'thead > tr');
    const cell = row?.querySelectorAll(':scope > :is(.input-cell, .output-cell):is([data-col-id])')[column - 1];
    cell?.querySelector<HTMLElement>('[contenteditable], .edit-button')?.focus();
  }

  async write(): Promise<string> {
    if (!this.dmn || !this.file) throw new Error('No file is loaded.');
    return this.file.restore((await this.dmn.saveXML({ format: true })).xml);
  }

  commit(): void {
    this.service('directEditing')?.complete();
    this.held.flush();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  destroy(): void {
    this.observer.disconnect();
    this.held.cancel();
    this.dmn?.destroy();
  }

  private service<Name extends keyof Services>(name: Name): Services[Name] | undefined {
    return this.dmn?.getActiveViewer()?.get(name, false) ?? undefined;
  }

  private create(Kind: typeof Modeler): DmnJs {
    const additionalModules = [{ translate: ['value', translate], debounceInput: ['value', this.held.debounce] }];
    const drdRenderer = {
      defaultFillColor: 'var(--mantine-color-body)',
      defaultStrokeColor: 'var(--mantine-color-text)',
    };
    const dmn = new Kind({
      container: this.container,
      common: { feelLanguageContext: { parserDialect: 'camunda' } },
      drd: { additionalModules, drdRenderer },
      decisionTable: { additionalModules },
      literalExpression: { additionalModules },
      boxedExpression: { additionalModules },
    }) as DmnJs;
    dmn.on('viewer.created', ({ viewer }) =>
      viewer.on('commandStack.changed', () => {
        for (const listener of this.listeners) listener();
        this.publishHistory();
      }),
    );
    dmn.on('import.render.complete', ({ error }) => {
      this.fault = error?.message;
      const canvas = this.service('canvas');
      if (canvas && !error) fit(canvas);
    });
    dmn.on('views.changed', () => this.publish());
    return dmn;
  }

  private publishHistory(): void {
    const stack = this.service('commandStack');
    this.history.set(stack && { stack });
  }

  private publish(): void {
    const { dmn, file, fault } = this;
    this.shown.set({ file, fault, views: dmn?.getViews() ?? [], view: dmn?.getActiveView() ?? undefined });
    this.publishHistory();
  }
}
