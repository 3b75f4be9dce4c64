import type { XmlElement } from '@millrace/xml';
import type { FlowNode, SequenceFlow } from '../model/nodes.ts';
import type { BpmnFile } from './bpmn-file.ts';
import type { Source } from './source.ts';

/** The ties between a file's graphs and its XML, which wiring and lint need and the engine does not. */
export class Draft {
  readonly file: BpmnFile;
  readonly #nodes = new Map<XmlElement, FlowNode>();
  readonly #sources = new Map<FlowNode | SequenceFlow, Source>();

  constructor(file: BpmnFile) {
    this.file = file;
  }

  add(part: FlowNode | SequenceFlow, source: Source): void {
    this.#sources.set(part, source);
    if ('kind' in part) this.#nodes.set(source.element, part);
  }

  /** The nodes of every process. */
  get nodes(): Iterable<FlowNode> {
    return this.#nodes.values();
  }

  sourceOf(part: FlowNode | SequenceFlow): Source {
    const source = this.#sources.get(part);
    if (!source) throw new Error(`"${part.id}" was not read from this file.`);
    return source;
  }

  nodeAt(element: XmlElement | undefined): FlowNode | undefined {
    return element && this.#nodes.get(element);
  }

  find(reference: string | undefined): FlowNode | undefined {
    return this.nodeAt(this.file.find(reference));
  }

  /** Goes by the XML, so it holds even where ids are missing or repeated. */
  parentOf(node: FlowNode): FlowNode | undefined {
    return this.nodeAt(this.sourceOf(node).element.parent);
  }
}
