import type { XmlElement } from '@millrace/xml';
import { shorten } from '../quote.ts';
import type { BpmnFile } from '../read/bpmn-file.ts';
import { isDefinition } from '../read/events/definitions.ts';
import { BPMN, displayName, MILLRACE, ZEEBE } from '../read/namespaces.ts';
import type { Source } from '../read/source.ts';
import type { Rule } from './rule.ts';
import * as vocabulary from './vocabulary.ts';

/** Accounts for every child of a used element that the reader passed over, so that none is dropped silently. */
export const unusedElements: Rule = ({ file }) => {
  for (const parent of file.used) {
    const source = file.ownerOf(parent);
    const isExtension = parent.namespace !== BPMN;
    const isHolder = ({ name, namespace }: XmlElement): boolean => name === 'extensionElements' && namespace === BPMN;
    const children = parent.children.filter((child) => !isHolder(child));
    const extensions = parent.children.filter(isHolder).flatMap((holder) => holder.children);
    checkSiblings(file, source, children, isExtension ? checkExtension : checkStandard);
    checkSiblings(file, source, extensions, checkExtension);
  }
  for (const element of file.root.children) {
    const isKnown = vocabulary.ROOT_ELEMENTS.has(element.name) || isDefinition(element);
    if (element.namespace === BPMN && !isKnown) reportUnknown(file.sourceOf(file.root), element);
  }
};

type Check = (source: Source, element: XmlElement) => void;

function checkSiblings(file: BpmnFile, source: Source, siblings: XmlElement[], check: Check): void {
  const keyOf = ({ namespace, name }: XmlElement): string => `${namespace} ${name}`;
  const used = new Set(siblings.filter((each) => file.used.has(each)).map(keyOf));
  for (const element of siblings.filter((each) => !file.used.has(each))) {
    if (used.has(keyOf(element))) {
      source.report('CONFLICTING_SETTINGS', `has more than one ${displayName(element)}. Merge them into one.`, element);
    } else {
      check(source, element);
    }
  }
}

function checkStandard(source: Source, element: XmlElement): void {
  const { name, namespace } = element;
  if (namespace === ZEEBE || namespace === MILLRACE) {
    source.report('UNKNOWN_ELEMENT', `has ${nameOf(element)} outside extensionElements. Move it in there.`, element);
  } else if (namespace === BPMN && name === 'script') {
    if (element.text.trim() !== '') reportNoEffect(source, element, true);
  } else if (namespace !== BPMN || !vocabulary.DESCRIPTIVE.has(name)) {
    reportUnknown(source, element);
  } else if (element.child('assignment') ?? element.child('transformation')) {
    const cause = `has a ${name} that assigns or transforms data, which has no effect.`;
    source.report('NO_EFFECT', `${cause} Use a zeebe:ioMapping instead.`, element);
  }
}

/** An unknown part of a node is that node's fault. An unknown element among the nodes is refused under its own id. */
function reportUnknown(owner: Source, element: XmlElement): void {
  const isAmongNodes = /^(definitions|process|transaction|subProcess|adHocSubProcess)$/.test(
    element.parent?.name ?? '',
  );
  const mend = 'Check its spelling and place, or remove it. Other tools keep their own elements in extensionElements.';
  if (isAmongNodes && element.attribute('id')) {
    const cause = `is a ${nameOf(element)}, which cannot run here.`;
    owner.file.sourceOf(element).report('UNKNOWN_ELEMENT', `${cause} ${mend}`);
  } else {
    owner.report('UNKNOWN_ELEMENT', `has a ${nameOf(element)}, which cannot run here. ${mend}`, element);
  }
}

/** `millrace:` elements have a rule of their own. */
function checkExtension(source: Source, element: XmlElement): void {
  const { name, namespace } = element;
  if (namespace === ZEEBE && !vocabulary.ZEEBE_DESCRIPTIVE.has(name)) {
    reportNoEffect(source, element, vocabulary.ZEEBE_USED.has(name));
  } else if (vocabulary.OTHER_ENGINES.has(namespace) && vocabulary.OTHER_ENGINES_BEHAVIOUR.has(name)) {
    const cause = `has another engine's ${name}, which has no effect.`;
    source.report('NO_EFFECT', `${cause} Say it with a zeebe: extension element, or remove it.`, element);
  }
}

export function reportNoEffect(source: Source, element: XmlElement, worksElsewhere: boolean): void {
  const rest = worksElsewhere ? 'here. Move it to where it applies' : 'in this version of Millrace. Do not rely on it';
  source.report('NO_EFFECT', `has a ${nameOf(element)}, which has no effect ${rest}, or remove it.`, element);
}

const nameOf = (element: XmlElement): string => shorten(displayName(element), 80);
