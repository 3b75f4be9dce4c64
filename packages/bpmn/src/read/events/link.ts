import type { XmlElement } from '@millrace/xml';
import type { Source } from '../source.ts';
import { definitionAt } from './definitions.ts';

export const isLink = (definition: XmlElement): boolean => definition.name === 'linkEventDefinition';

export function linkOf(source: Source): XmlElement | undefined {
  return source.element.children.map((child) => definitionAt(source, child)).find((each) => each && isLink(each));
}
