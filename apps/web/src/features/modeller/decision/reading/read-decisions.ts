import { isDmn } from '@millrace/dmn';
import { parseXml, type XmlElement } from '@millrace/xml';
import { DmnModdle } from 'dmn-moddle';
import type { Change } from '../../compare/changes.ts';
import { compareParts } from '../../compare/compare-parts.ts';
import { dmnParts } from '../../compare/read/dmn.ts';
import { allIn, is, listOf, partOf } from '../../diagram/model/elements.ts';
import type { Moddle, ModdleElement } from '../../diagram/model/types.ts';
import { readComments, withComments } from '../../diagram/reading/comments.ts';
import { t } from '../messages.ts';
import { layOut } from './layout.ts';
import { asVersion13, inVersionOf, isVersion11 } from './versions.ts';

/** dmn-js tells these apart by their ids. */
const NEED_IDS =
  /^dmn:(?:Definitions|DecisionTable|(?:In|Out)putClause|DecisionRule|UnaryTests|LiteralExpression|\w+Requirement|Association|TextAnnotation|InputData|KnowledgeSource)$/;

export interface DecisionFile {
  /** DMN 1.3 with a layout, as dmn-js needs it. */
  xml: string;
  /** Turns what dmn-js writes into the file's new content. */
  restore(this: void, written: string): string;
  /** What would change in meaning if the editor wrote the file. While there is any, it must not. */
  losses: Change[];
  isUpgraded: boolean;
  /** The names of decisions whose logic is kept, but has no editor. */
  unshown: string[];
}

/** DMN 1.1 writes `feel:string` and `tns:tLoan`, where later versions have plain names. */
function withPlainType(element: ModdleElement, root: XmlElement): void {
  if (typeof element.typeRef !== 'string') return;
  const { name, namespace = '' } = root.resolveName(element.typeRef);
  if (namespace.includes('/FEEL/') || namespace === root.attribute('namespace')) element.set('typeRef', name);
}

/** Makes any DMN file fit for the editor. It throws, with the reason, for what is not one. */
export async function readDecisions(content: string): Promise<DecisionFile> {
  const text = content.trimStart();
  const root = parseXml(text);
  if (!isDmn(root)) throw new Error(t('notDmn', { name: root.name, namespace: root.namespace }));
  const moddle = new DmnModdle() as Moddle;
  const { rootElement: definitions, elementsById } = await moddle.fromXML(asVersion13(text, root));
  const comments = readComments(text, root, definitions, new Map(Object.entries(elementsById)));

  let count = 0;
  const newId = (): string => {
    while (Object.hasOwn(elementsById, `Element_${++count}`));
    return `Element_${count}`;
  };
  for (const element of allIn(definitions)) {
    if (NEED_IDS.test(element.$type)) element.id ??= newId();
    if (is(element, 'dmn:UnaryTests') || is(element, 'dmn:LiteralExpression')) element.text ??= '';
    if (isVersion11(root)) withPlainType(element, root);
  }
  layOut(definitions, moddle, newId);

  const restore = (written: string): string => withComments(inVersionOf(root, written), definitions, comments);
  const { xml } = await moddle.toXML(definitions, { format: true });
  const losses = compareParts(dmnParts(text), dmnParts(restore(xml))).changes;
  const unshown = listOf(definitions, 'drgElement').flatMap((element) => {
    const logic = partOf(element, 'decisionLogic');
    return !logic || is(logic, 'dmn:DecisionTable', 'dmn:LiteralExpression') ? [] : (element.name ?? element.id ?? []);
  });
  return { xml, restore, losses, unshown, isUpgraded: isVersion11(root) };
}
