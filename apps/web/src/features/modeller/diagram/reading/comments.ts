/** bpmn-moddle drops XML comments. Each is kept with the element that it stands before or in, and goes where that goes. */
import { parseXml, type XmlElement } from '@millrace/xml';
import type { ModdleElement } from '../model/types.ts';
import { visitTags } from './tags.ts';

export type Comments = Map<ModdleElement, string[]>;

export function readComments(
  xml: string,
  root: XmlElement,
  definitions: ModdleElement,
  elementsById: Map<string, ModdleElement>,
): Comments {
  const comments: Comments = new Map();
  if (!xml.includes('<!--')) return comments;
  const holderOf = (element: XmlElement | undefined): ModdleElement =>
    element ? (elementsById.get(element.attribute('id') ?? '') ?? holderOf(element.parent)) : definitions;
  let pending: string[] = [];
  const keepWith = (holder: ModdleElement): void => {
    comments.set(holder, (comments.get(holder) ?? []).concat(pending));
    pending = [];
  };
  visitTags(xml, root, {
    comment: (comment) => pending.push(comment),
    tag(tag, element) {
      if (pending.length > 0) keepWith(holderOf(element));
      return tag;
    },
  });
  if (pending.length > 0) keepWith(definitions);
  return comments;
}

export function withComments(xml: string, definitions: ModdleElement, comments: Comments): string {
  if (comments.size === 0) return xml;
  const byId = new Map([...comments].map(([holder, list]) => [holder.id, list]));
  const root = parseXml(xml);
  return visitTags(xml, root, {
    tag(tag, element, offset) {
      const id = element.attribute('id');
      const list = element === root ? comments.get(definitions) : id && byId.get(id);
      if (!list) return tag;
      byId.delete(id);
      const indent = /^ */.exec(xml.slice(xml.lastIndexOf('\n', offset) + 1, offset))?.[0];
      return [...list, tag].join(`\n${indent}`);
    },
  });
}
