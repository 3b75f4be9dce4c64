import type { XmlElement } from '@millrace/xml';
import { wordSet } from '../../collections.ts';
import { BPMN } from '../namespaces.ts';
import type { Source } from '../source.ts';

const KINDS = wordSet('message signal timer conditional error escalation compensate cancel link terminate');

const kindOf = (element: XmlElement): string | undefined => /^(.+)EventDefinition$/.exec(element.name)?.[1];

export const isDefinition = (element: XmlElement): boolean =>
  element.namespace === BPMN && KINDS.has(kindOf(element) ?? '');

/** An event's definitions in document order, whether they are in it or it refers to them. */
export function definitionsOf(source: Source): XmlElement[] {
  return source.element.children.flatMap((child) => {
    const definition = definitionAt(source, child);
    if (definition) return [source.use(definition)];
    if (isReference(child)) source.reportDangling(child.name, child.text.trim(), 'event definition', child);
    return [];
  });
}

/** The definition that a child of an event is or refers to, if any. */
export function definitionAt(source: Source, child: XmlElement): XmlElement | undefined {
  const definition = isReference(child) ? source.file.find(source.use(child).text) : child;
  return definition && isDefinition(definition) ? definition : undefined;
}

export function reportMisplaced(source: Source, definition: XmlElement): void {
  const kind = kindOf(definition);
  const mend = `Draw the ${kind} event as ${homeOf(kind)}, or choose another definition.`;
  source.report('INVALID_EVENT', `cannot have a ${definition.name}. ${mend}`, definition);
}

function homeOf(kind: string | undefined): string {
  if (kind === 'link') return 'an intermediate event';
  return kind === 'timer' || kind === 'conditional' ? 'a catching event' : 'an end event';
}

function isReference(child: XmlElement): boolean {
  return child.namespace === BPMN && child.name === 'eventDefinitionRef';
}
