import 'bpmn-js/dist/assets/bpmn-font/css/bpmn-embedded.css';
import 'diagram-js-minimap/assets/diagram-js-minimap.css';
import './editor.css';
import ColorPickerModule from 'bpmn-js-color-picker';
import { CreateAppendAnythingModule } from 'bpmn-js-create-append-anything';
import BpmnModeler from 'bpmn-js/lib/Modeler';
import GridModule from 'diagram-js-grid';
import MinimapModule from 'diagram-js-minimap';
import { toast } from '../../../shared/ui/toast.tsx';
import type { WorkspaceFile } from '../workspace/index.ts';
import { t } from './messages.ts';
import { batchModule } from './modules/batch.ts';
import { clipboardModule, copyingModule } from './modules/copying.ts';
import { defaultsModule } from './modules/defaults.ts';
import { keysModule } from './modules/keys.ts';
import { menusModule } from './modules/menus.ts';
import { readableIdsModule } from './modules/readable-ids.ts';
import { writeDiagram } from './reading/read-diagram.ts';
import { Stage, type View } from './stage.ts';

/** Writing a large diagram takes a few frames, so it waits for a pause in the typing. */
const WRITE_AFTER_MS = 250;

/** By file id, so that a diagram is as it was left after a look at a form, or a try. */
const views = new Map<string, View | undefined>();

interface Host {
  fileId: string;
  onWritten: (xml: string, epoch: number) => void;
  isMentioned: (id: string) => boolean;
}

/** A stage on which the diagram can be changed. It hands on the file's text after each change, and never before one. */
export class Editor extends Stage {
  private text?: string;
  private epoch = 0;
  private timer?: number;
  private writing = Promise.resolve();

  constructor(
    container: HTMLElement,
    private readonly host: Host,
  ) {
    const addOns = [CreateAppendAnythingModule, ColorPickerModule, GridModule, MinimapModule];
    const ours = [batchModule, clipboardModule, copyingModule, defaultsModule, keysModule, menusModule];
    const modules = [...addOns, ...ours, readableIdsModule(host.isMentioned)];
    super(BpmnModeler, { container, label: t('editor'), modules, findLosses: true, view: views.get(host.fileId) });
    this.modeler.on('commandStack.changed', ({ trigger }: { trigger: string }) => {
      if (trigger === 'clear') return;
      clearTimeout(this.timer);
      this.timer = window.setTimeout(() => this.write(), WRITE_AFTER_MS);
    });
    addEventListener('pagehide', this.finish);
  }

  /** Loads the file's text, unless it is what the editor holds. */
  follow({ content: xml, epoch }: WorkspaceFile): void {
    if (epoch !== this.epoch && xml !== this.text) {
      // Loading someone else's change would wipe a name that is being typed. Handed on first, it makes a conflict.
      this.completeName();
      this.modeler.get('eventBus').fire('editor.flush');
      if (this.timer !== undefined) return this.write();
    }
    this.epoch = epoch;
    if (xml === this.text) return;
    this.text = xml;
    clearTimeout(this.timer);
    this.timer = undefined;
    void this.load(xml);
  }

  /** Hands on what has been changed. A panel that holds back what is typed commits it on `editor.flush`. */
  flush(): Promise<void> {
    this.modeler.get('eventBus').fire('editor.flush');
    if (this.timer !== undefined) this.write();
    return this.writing;
  }

  /** Also takes a name that is still being typed on the canvas. */
  private readonly finish = (): void => {
    this.completeName();
    void this.flush();
  };

  override destroy(): void {
    removeEventListener('pagehide', this.finish);
    this.finish();
    views.set(this.host.fileId, this.view());
    super.destroy();
  }

  private completeName(): void {
    const editing = this.modeler.get('directEditing');
    if (editing.isActive()) editing.complete();
  }

  private write(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const file = this.state.get().shown?.file;
    if (!file) return;
    const { epoch } = this;
    this.writing = writeDiagram(file).then(
      (xml) => {
        this.text = xml;
        this.host.onWritten(xml, epoch);
      },
      (error: Error) => toast.failed(t('unwritable', { reason: error.message })),
    );
  }
}
