import { dirname, resolve } from 'node:path';
import { decodeText, parseXml, XmlError } from '@millrace/xml';
import type { File } from '../files.ts';

interface Model {
  file: File;
  namespace: string;
  imports: string[];
}

function readModel(file: File): Model[] {
  try {
    const root = parseXml(decodeText(file.content));
    const namespace = root.attribute('namespace');
    const imports = root.childrenNamed('import').flatMap((element) => element.attribute('namespace') ?? []);
    return namespace === undefined ? [] : [{ file, namespace, imports }];
  } catch (error) {
    if (error instanceof XmlError) return [];
    throw error;
  }
}

const folderOf = ({ file }: Model): string => resolve(dirname(file.name));

/** Knows which of the DMN files that are linted together import which. */
export class Imports {
  private readonly models: Model[];

  constructor(files: File[]) {
    this.models = files.flatMap(readModel);
  }

  /** The files that this one needs beside it in a deployment: those it imports, directly or not. */
  of(file: File): File[] {
    const needed = new Set(this.models.filter((model) => model.file === file));
    // A Set's iteration also visits what is added during it.
    for (const model of needed) {
      for (const namespace of model.imports) for (const found of this.find(namespace, model)) needed.add(found);
    }
    return [...needed].map((model) => model.file).filter((other) => other !== file);
  }

  /** Unrelated projects may use the same namespace, so a file in the importer's own folder comes first. */
  private find(namespace: string, importer: Model): Model[] {
    const candidates = this.models.filter((model) => model !== importer && model.namespace === namespace);
    const neighbours = candidates.filter((model) => folderOf(model) === folderOf(importer));
    return neighbours.length > 0 ? neighbours : candidates;
  }
}
