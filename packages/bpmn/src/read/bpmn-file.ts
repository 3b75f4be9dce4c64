import type { Expression, ExpressionMistake, JsonObject } from '@millrace/feel';
import type { Problem, XmlElement } from '@millrace/xml';
import { BPMN } from './namespaces.ts';
import { Source } from './source.ts';
import { textOf } from './values.ts';

export interface Compiled {
  expression: Expression;
  mistakes: ExpressionMistake[];
  wrongFact?: string;
}

/** One file while it is read: its ids, what has been made use of, and the problems so far. */
export class BpmnFile {
  readonly root: XmlElement;
  readonly problems: Problem[] = [];
  readonly executable: XmlElement[];
  readonly notExecutable: ReadonlySet<XmlElement>;
  /** The standard's own elements, without the contents of processes that are not executable. */
  readonly elements: XmlElement[];
  /** Lint reports whatever is not in here, which is how nothing is dropped silently. */
  readonly used = new Set<XmlElement>();
  /** Each FEEL text is compiled once for each role, to an expression or to the reason why it is none. */
  readonly compiled = new Map<string, Compiled | string>();
  /** Likewise each embedded form. */
  readonly forms = new Map<XmlElement, JsonObject | string>();
  readonly #byId = new Map<string, XmlElement>();
  readonly #sources = new Map<XmlElement, Source>();

  constructor(root: XmlElement) {
    this.root = root;
    const processes = root.childrenNamed('process');
    this.executable = processes.filter((each) => /^(true|1)$/i.test(textOf(each, 'isExecutable') ?? ''));
    const executable = new Set(this.executable);
    this.notExecutable = new Set(processes.filter((each) => !executable.has(each)));

    const isEntered = (element: XmlElement): boolean =>
      element.namespace === BPMN && element.name !== 'extensionElements' && !this.notExecutable.has(element);
    this.elements = [...root.descendants(isEntered)].filter(({ namespace }) => namespace === BPMN);
    for (const element of this.elements) {
      const id = textOf(element, 'id');
      if (id !== undefined && !this.#byId.has(id) && !this.notExecutable.has(element)) this.#byId.set(id, element);
    }
  }

  /** The element that an id, or a qualified name such as `tns:order`, refers to. */
  find(reference: string | undefined): XmlElement | undefined {
    if (reference === undefined) return undefined;
    const id = reference.trim();
    return this.#byId.get(id) ?? this.#byId.get(id.slice(id.indexOf(':') + 1));
  }

  sourceOf(element: XmlElement): Source {
    const source = this.#sources.get(element) ?? new Source(this, element);
    this.#sources.set(element, source);
    return source;
  }

  /** The nearest element, this one included, that problems are reported under. */
  ownerOf(element: XmlElement): Source {
    return this.#sources.get(element) ?? (element.parent ? this.ownerOf(element.parent) : this.sourceOf(element));
  }
}
