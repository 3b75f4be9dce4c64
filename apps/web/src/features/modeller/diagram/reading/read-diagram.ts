import { parseXml, type XmlElement } from '@millrace/xml';
import { t } from '../messages.ts';
import { createModdle } from '../model/moddle.ts';
import type { Moddle, ModdleElement } from '../model/types.ts';
import { readComments, withComments, type Comments } from './comments.ts';
import { layOut, type LaidOut } from './layout.ts';
import { lossesBetween, type Loss } from './losses.ts';
import { parse } from './parse.ts';
import { serialise } from './serialise.ts';

const BPMN = 'http://www.omg.org/spec/BPMN/20100524/MODEL';

export interface DiagramFile {
  moddle: Moddle;
  definitions: ModdleElement;
  /** As they were when the file was read. */
  elementsById: Map<string, ModdleElement>;
  comments: Comments;
  /** The new ids of elements that had the id of another. */
  renamed: string[];
  /** How much of its layout was made just now. */
  laidOut: LaidOut;
  /** What writing it would drop. Empty unless `findLosses` was asked for. */
  losses: Loss[];
}

interface Options {
  moddle?: Moddle;
  /** Lays out what has no layout. */
  layOut?: boolean;
  findLosses?: boolean;
}

function rootOf(xml: string): XmlElement {
  const root = parseXml(xml);
  if (root.name !== 'definitions' || root.namespace !== BPMN) throw new Error(t('notBpmn'));
  return root;
}

/** Reads whatever the engine can read. It rejects, with a message fit to show, what is not well-formed BPMN. */
export async function readDiagram(text: string, options: Options = {}): Promise<DiagramFile> {
  const { moddle = createModdle() } = options;
  const xml = text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const root = rootOf(xml);
  const { definitions, elementsById, renamed } = await parse(xml, root, moddle);
  const written = options.findLosses ? parseXml(await serialise(moddle, definitions)) : undefined;
  return {
    moddle,
    definitions,
    elementsById,
    comments: readComments(xml, root, definitions, elementsById),
    renamed: [...renamed.values()],
    losses: written ? lossesBetween(root, written, moddle, renamed) : [],
    laidOut: options.layOut ? await layOut(definitions, moddle) : 'none',
  };
}

/** The file's text, with whatever was changed in its `definitions` up to the call. */
export async function writeDiagram({ moddle, definitions, comments }: DiagramFile): Promise<string> {
  return withComments(await serialise(moddle, definitions), definitions, comments);
}

/** The file with a layout. One that has some already, or would lose something by being written, stays as it is. */
export async function withLayout(xml: string): Promise<string> {
  const file = await readDiagram(xml, { layOut: true, findLosses: true }).catch(() => undefined);
  return file?.laidOut === 'all' && file.losses.length + file.renamed.length === 0 ? writeDiagram(file) : xml;
}
