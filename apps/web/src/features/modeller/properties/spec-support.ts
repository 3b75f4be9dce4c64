import { readBpmn, type BpmnReading, type FlowNode } from '@millrace/bpmn';
import { parseXml } from '@millrace/xml';
import type { ModdleElement } from '../diagram/model/types.ts';
import { readDiagram, writeDiagram, type DiagramFile } from '../diagram/reading/read-diagram.ts';
import { sectionsOf } from './settings/index.ts';
import { settingsIn, type Field, type List } from './settings/items.ts';
import type { Editor } from './settings/place.ts';

export const extensions = (content: string): string => `<extensionElements>${content}</extensionElements>`;

export const flow = (from: string, to: string, content = ''): string =>
  `<sequenceFlow id="${from}-${to}" sourceRef="${from}" targetRef="${to}">${content}</sequenceFlow>`;

/** A file whose process `p` holds `body`. */
export const diagram = (body: string, beside = ''): string =>
  `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:zeebe="http://camunda.org/schema/zeebe/1.0"
    xmlns:millrace="urn:millrace:bpmn:1" xmlns:other="urn:other" id="file">
    <process id="p" isExecutable="true">${body}</process>${beside}</definitions>`;

/** The start event leads to the element `x`. */
export const leadingTo = (body: string, beside?: string): string =>
  diagram(`<startEvent id="start"/>${flow('start', 'x')}${body}`, beside);

/** The panel's settings, with no canvas and no screen. */
export class Panel {
  private made = 0;
  readonly editor: Editor = {
    create: (type, $parent, properties) => {
      const element = Object.assign(this.file.moddle.create(type, properties), { $parent });
      if (element.$instanceOf('bpmn:RootElement')) element.id = `made${this.made++}`;
      return element;
    },
    set: (target, properties) => {
      for (const [name, value] of Object.entries(properties)) target.set(name, value);
    },
  };

  private constructor(
    private readonly file: DiagramFile,
    private selected: string,
  ) {}

  static async on(xml: string, id = 'x'): Promise<Panel> {
    return new Panel(await readDiagram(xml), id);
  }

  get element(): ModdleElement {
    return this.file.elementsById.get(this.selected)!;
  }

  select(id: string): this {
    this.selected = id;
    return this;
  }

  settings(): (Field | List)[] {
    return settingsIn(sectionsOf(this.element).flatMap(({ items }) => items));
  }

  /** Of several, the last. */
  field(key: string): Field {
    const found = this.settings().findLast((setting) => setting.key === key);
    if (found?.kind !== 'field') throw new Error(`The panel has no field ${key}.`);
    return found;
  }

  list(key: string): List {
    const found = this.settings().findLast((setting) => setting.key === key);
    if (found?.kind !== 'list') throw new Error(`The panel has no list ${key}.`);
    return found;
  }

  set(values: Record<string, string>): this {
    for (const [key, value] of Object.entries(values)) this.field(key).write(this.editor, value);
    return this;
  }

  add(key: string, values: Record<string, string> = {}): this {
    this.list(key).add!(this.editor);
    return this.set(values);
  }

  xml(): Promise<string> {
    return writeDiagram(this.file);
  }

  async read(): Promise<BpmnReading> {
    return readBpmn(parseXml(await this.xml()));
  }

  /** What the engine makes of an element. The file must have no error. */
  async node(id = this.element.id!): Promise<FlowNode | undefined> {
    const { processes, problems } = await this.read();
    const error = problems.find(({ severity }) => severity === 'error');
    if (error) throw new Error(error.message);
    return processes[0]?.nodes.get(id);
  }
}
