import { Abort } from '@millrace/feel';
import type { Problem, XmlElement } from '@millrace/xml';

/** Collects a file's problems. */
export class Reporter {
  readonly problems: Problem[] = [];

  warn(element: XmlElement, code: string, message: string): void {
    this.add('warning', element, code, message);
  }

  /** Returns code to stand where the fault is: the rest of the file stays usable, and only reaching it fails. */
  error(element: XmlElement, code: string, message: string): () => never {
    this.add('error', element, code, message);
    return failWith(message);
  }

  private add(severity: Problem['severity'], element: XmlElement, code: string, message: string): void {
    let owner: XmlElement | undefined = element;
    while (owner && owner.attribute('id') === undefined) owner = owner.parent;
    const elementId = owner?.attribute('id');
    this.problems.push({
      severity,
      code,
      message,
      ...(elementId === undefined ? {} : { elementId }),
      line: element.line,
    });
  }
}

export function failWith(message: string): () => never {
  return () => {
    throw new Abort(message);
  };
}

/** For messages: the decision, or other top-level element, that holds this one. */
export function placeOf(element: XmlElement): string {
  let owner = element;
  while (owner.parent?.parent) owner = owner.parent;
  return `"${owner.attribute('name') ?? owner.attribute('id') ?? owner.name}"`;
}
