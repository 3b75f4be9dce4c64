import type { XmlElement } from '@millrace/xml';
import { type ProblemCode, SEVERITIES } from '../problem-codes.ts';
import { quote, shorten } from '../quote.ts';
import type { BpmnFile } from './bpmn-file.ts';
import { BPMN } from './namespaces.ts';

/** An element that a user can point at, such as a task or a flow. Problems anywhere in its XML carry its id. */
export class Source {
  readonly file: BpmnFile;
  readonly element: XmlElement;
  /** Empty if the element has none. */
  readonly id: string;

  constructor(file: BpmnFile, element: XmlElement) {
    this.file = file;
    this.element = element;
    this.id = element.attribute('id')?.trim() ?? '';
  }

  /** Such as `service task "charge"`. */
  get label(): string {
    const kind = shorten(this.element.name, 80)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase()
      .replace(/\b(ad|sub|event(?= based)) /g, '$1-');
    return this.id ? `${kind} ${quote(this.id)}` : kind;
  }

  /** `predicate` finishes a sentence that starts with the element's label, and goes on to the mend. */
  report(code: ProblemCode, predicate: string, at: XmlElement = this.element): void {
    const { label } = this;
    this.file.problems.push({
      severity: SEVERITIES[code],
      code,
      message: `${label.charAt(0).toUpperCase()}${label.slice(1)} ${predicate}`,
      ...(this.id ? { elementId: this.id } : {}),
      line: at.line,
    });
  }

  /** Notes that an element has had its effect. */
  use<Found extends XmlElement | undefined>(element: Found): Found {
    if (element) this.file.used.add(element);
    return element;
  }

  /** Uses the first child of that name, in the parent's namespace. */
  child(name: string, parent: XmlElement = this.element): XmlElement | undefined {
    return this.use(parent.child(name));
  }

  /** Uses every child of that name. */
  children(name: string, parent: XmlElement | undefined): XmlElement[] {
    return parent?.childrenNamed(name).map((each) => this.use(each)) ?? [];
  }

  /** Uses the first extension element of that name. */
  extension(namespace: string, name: string, holder: XmlElement = this.element): XmlElement | undefined {
    return this.use(findExtension(holder, namespace, name));
  }

  /** Uses every extension element of that name. */
  extensions(namespace: string, name: string): XmlElement[] {
    const holders = this.element.childrenNamed('extensionElements', BPMN);
    return holders.flatMap((holder) => holder.childrenNamed(name, namespace)).map((each) => this.use(each));
  }

  /** Follows a reference to an element of the given kind, and reports one that leads to anything else. */
  follow(at: XmlElement, attribute: string, kind: string): XmlElement | undefined {
    const reference = at.attribute(attribute)?.trim();
    if (!reference) return undefined;
    const target = this.file.find(reference);
    if (target?.name === kind) return target;
    this.reportDangling(attribute, reference, kind, at);
    return undefined;
  }

  reportDangling(attribute: string, reference: string, kind: string, at: XmlElement = this.element): void {
    const cause = `has ${attribute} ${quote(reference)}, but no ${kind} has that id.`;
    this.report('DANGLING_REFERENCE', `${cause} Correct the id, or add the ${kind}.`, at);
  }
}

export function findExtension(holder: XmlElement, namespace: string, name: string): XmlElement | undefined {
  for (const extensions of holder.childrenNamed('extensionElements', BPMN)) {
    const found = extensions.child(name, namespace);
    if (found) return found;
  }
  return undefined;
}
