import 'bpmn-js/dist/assets/diagram-js.css';
import 'bpmn-js/dist/assets/bpmn-js.css';
import './canvas.css';
import { XmlError } from '@millrace/xml';
import { Store } from '../../../shared/store.ts';
import { labelsModule } from './labels/index.ts';
import { t } from './messages.ts';
import { allIn, is } from './model/elements.ts';
import { moddleExtensions } from './model/moddle.ts';
import type { DiagramElement, ModdleElement, Modeler } from './model/types.ts';
import { coloursModule, themedRenderer } from './modules/colours.ts';
import { touchModule } from './modules/touch.ts';
import { fit, followView, reveal, startOf } from './modules/view.ts';
import { readDiagram, type DiagramFile } from './reading/read-diagram.ts';
import { notShown, sheetShowing, sheetsOf, type Sheet } from './reading/show.ts';

export interface Shown {
  file: DiagramFile;
  sheets: Sheet[];
  sheet: Sheet;
  notShown: ModdleElement[];
}

/** Which sheet, which sub-process on it, and which part of that. */
export interface View {
  diagramId?: string;
  rootId: string;
  x: number;
  y: number;
  scale: number;
}

export type StageState = { shown?: Shown; error?: unknown };

export function reasonOf(error: unknown): string {
  if (!(error instanceof XmlError) || error.problem.line === undefined) return (error as Error).message;
  return t('atLine', { line: error.problem.line, message: error.problem.message });
}

interface Options {
  container: HTMLElement;
  label: string;
  modules?: object[];
  findLosses?: boolean;
  /** Where to begin. */
  view?: View;
}

/** A bpmn-js editor or viewer with a file on it. */
export class Stage {
  readonly modeler: Modeler;
  readonly state = new Store<StageState>({});
  private readonly stopFollowing: () => void;
  private work = Promise.resolve();
  private isDestroyed = false;

  constructor(
    Kind: new (options: object) => unknown,
    private readonly options: Options,
  ) {
    const { container, label, modules = [] } = options;
    this.modeler = new Kind({
      container,
      moddleExtensions,
      bpmnRenderer: themedRenderer,
      additionalModules: [labelsModule, coloursModule, touchModule, ...modules],
    }) as Modeler;
    const picture = container.querySelector('.djs-container > svg');
    picture?.setAttribute('role', 'application');
    picture?.setAttribute('aria-label', label);
    this.stopFollowing = followView(this.modeler);
  }

  /** A later version of the file keeps the view and the selection, as far as it can. */
  load(xml: string): Promise<void> {
    return this.inTurn(async () => {
      const [moddle, canvas] = [this.modeler.get('moddle'), this.modeler.get('canvas')];
      const file = await readDiagram(xml, { moddle, layOut: true, findLosses: this.options.findLosses });
      if (this.isDestroyed) return;
      const view = this.view() ?? this.options.view;
      const selected = this.modeler.get('selection').get();
      // The editor learns from this event which ids are taken.
      const elementsById = Object.fromEntries(
        allIn(file.definitions).flatMap((each) => (each.id ? [[each.id, each]] : [])),
      );
      this.modeler.get('eventBus').fire('import.parse.complete', { definitions: file.definitions, elementsById });
      const sheets = sheetsOf(file);
      await this.draw(file, sheets, sheets.find(({ diagram }) => diagram.id === view?.diagramId) ?? sheets[0]);
      const root = view && canvas.findRoot(view.rootId);
      if (!root) return;
      canvas.setRootElement(root);
      const { outer } = canvas.viewbox();
      const { x, y, scale } = view;
      if (outer.width > 0) canvas.viewbox({ x, y, width: outer.width / scale, height: outer.height / scale });
      this.modeler
        .get('selection')
        .select(selected.flatMap(({ id }) => this.modeler.get('elementRegistry').get(id) ?? []));
    });
  }

  view(): View | undefined {
    const [{ shown }, canvas] = [this.state.get(), this.modeler.get('canvas')];
    if (!shown) return undefined;
    const { x, y, scale } = canvas.viewbox();
    return { diagramId: shown.sheet.diagram.id, rootId: canvas.getRootElement().id, x, y, scale };
  }

  open(sheet: Sheet): Promise<void> {
    return this.inTurn(async () => {
      const { shown } = this.state.get();
      if (shown?.sheets.includes(sheet)) await this.draw(shown.file, shown.sheets, sheet);
    });
  }

  /** Brings an element into view, on whichever sheet it is. For what is not drawn, it is the nearest thing that is. */
  async reveal(id: string): Promise<DiagramElement | undefined> {
    await this.work;
    const { shown } = this.state.get();
    if (!shown || this.isDestroyed) return undefined;
    let element = this.modeler.get('elementRegistry').get(id);
    if (!element) {
      const part = allIn(shown.file.definitions).find((each) => each.id === id);
      const sheet = sheetShowing([shown.sheet, ...shown.sheets], part);
      if (sheet && sheet !== shown.sheet) await this.open(sheet);
      element = part && !this.isDestroyed ? this.standIn(part) : undefined;
    }
    if (element) reveal(this.modeler.get('canvas'), element);
    return element;
  }

  /** What shows each of these parts of the file, on the open sheet. */
  elementsFor(ids: (string | undefined)[]): (DiagramElement | undefined)[] {
    const registry = this.modeler.get('elementRegistry');
    let parts: Map<string | undefined, ModdleElement> | undefined;
    return ids.map((id) => {
      const drawn = id === undefined ? undefined : registry.get(id);
      if (id === undefined || drawn) return drawn;
      parts ??= new Map(allIn(this.modeler.getDefinitions()).map((part) => [part.id, part]));
      const part = parts.get(id);
      return part && this.standIn(part);
    });
  }

  /** What shows a part of the file: its own shape, a process's pool, the event that uses a message, or what holds it. */
  private standIn(part: ModdleElement): DiagramElement | undefined {
    const registry = this.modeler.get('elementRegistry');
    const refersToIt = (each: ModdleElement): boolean =>
      ['processRef', 'messageRef', 'signalRef', 'errorRef', 'escalationRef'].some((name) => each[name] === part);
    const uses = ({ businessObject, labelTarget }: DiagramElement): boolean =>
      !labelTarget &&
      [businessObject, ...((businessObject.eventDefinitions as ModdleElement[]) ?? [])].some(refersToIt);
    const found = registry.get(part.id ?? '') ?? (is(part, 'bpmn:RootElement') ? registry.filter(uses)[0] : undefined);
    return found ?? (part.$parent && this.standIn(part.$parent));
  }

  destroy(): void {
    this.isDestroyed = true;
    this.stopFollowing();
    this.modeler.detach();
    // Overlays and panels are taken down after their parent, and may still ask it things.
    void this.work.then(() => this.modeler.destroy());
  }

  private async draw(file: DiagramFile, sheets: Sheet[], sheet: Sheet | undefined): Promise<void> {
    if (!sheet) throw new Error(t('nothingToDraw'));
    await this.modeler.importDefinitions(file.definitions, sheet.diagram);
    fit(this.modeler.get('canvas'), startOf(this.modeler));
    this.state.set({ shown: { file, sheets, sheet, notShown: notShown(this.modeler, file, sheet) } });
  }

  private inTurn(task: () => Promise<void>): Promise<void> {
    this.work = this.work
      .then(() => (this.isDestroyed ? undefined : task()))
      .catch((error: unknown) => this.state.set({ error }));
    return this.work;
  }
}
