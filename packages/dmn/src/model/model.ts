import { Language } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import { type Dialect, dialectOf } from './namespaces.ts';
import { Reporter } from './reporter.ts';
import { Types } from './types.ts';

export interface Import {
  /** Empty if the other file's names are used as they are. */
  name: string;
  model: Model;
}

const MEMBER_ELEMENTS = new Set(['variable', 'itemComponent', 'column', 'output', 'decision']);

/** One file, and what all its elements share. */
export class Model {
  readonly namespace: string;
  readonly dialect: Dialect;
  readonly reporter = new Reporter();
  readonly imports: Import[] = [];
  readonly types: Types;
  readonly language: Language;

  constructor(readonly root: XmlElement) {
    this.namespace = root.attribute('namespace') ?? '';
    this.dialect = dialectOf(root);
    this.types = new Types(this);
    this.language = new Language((name) => this.types.named(name));
  }

  /** Tells the parser the names of types, and of whatever may follow a dot, in this file and those it can reach. */
  declareNames(reachable: Iterable<Model>): void {
    for (const { root } of reachable) {
      for (const element of root.descendants((each) => each.name !== 'rule')) {
        const name = element.attribute('name');
        if (name === undefined) continue;
        if (element.name === 'itemDefinition') this.language.declare(name);
        else if (MEMBER_ELEMENTS.has(element.name)) this.language.declareMember(name);
      }
    }
    for (const { name } of this.imports) this.language.declare(name);
  }
}
