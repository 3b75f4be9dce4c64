import type { Code } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import type { Compiler } from '../model/compiler.ts';

/** What a boxed expression needs in order to compile the boxes inside it. */
export interface Boxes {
  compiler: Compiler;
  /** The boxes that are the children of `parent`, compiled. */
  all(parent: XmlElement): Code[];
  /** The box in `parent`; null if it is empty. */
  one(parent: XmlElement | undefined): Code;
  /** The box in the child called `name`, which must be there. */
  part(parent: XmlElement, name: string): Code;
}

export type CompileBox = (element: XmlElement, boxes: Boxes) => Code;
