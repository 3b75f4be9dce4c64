import type { XmlElement } from '@millrace/xml';

/** In well-formed XML: a comment, CDATA, an instruction, or a start tag. */
const TOKEN = /<!--[^]*?-->|<!\[CDATA\[[^]*?\]\]>|<\?[^]*?\?>|<[^!?/][^>"']*(?:(?:"[^"]*"|'[^']*')[^>"']*)*>/g;
const ATTRIBUTE = /(\s)([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g;

interface Visitor {
  comment?: (comment: string) => void;
  /** Returns what to write in the tag's place. */
  tag: (tag: string, element: XmlElement, offset: number) => string;
}

/** Goes through the text that `root` was parsed from. */
export function visitTags(xml: string, root: XmlElement, visitor: Visitor): string {
  const elements = [root, ...root.descendants()].values();
  return xml.replace(TOKEN, (token, offset: number) => {
    if (token.startsWith('<!--')) visitor.comment?.(token);
    const element = /^<[!?]/.test(token) ? undefined : elements.next().value;
    return element ? visitor.tag(token, element, offset) : token;
  });
}

/** By the attributes' names as they are written. Null takes one out. */
export type Changes = Map<XmlElement, Map<string, string | null>>;

/** Changes some attributes. In the others, a tab or a line end becomes the space that XML takes it for. */
export function withAttributes(xml: string, root: XmlElement, changes: Changes): string {
  return visitTags(xml, root, {
    tag(tag, element) {
      const values = changes.get(element);
      if (!values && !/[\t\n]/.test(tag)) return tag;
      return tag.replace(ATTRIBUTE, (written, space: string, name: string) => {
        const value = values?.get(name);
        if (value === undefined) return space + written.slice(1).replace(/[\t\n]/g, ' ');
        if (value === null) return space;
        return `${space}${name}="${value.replace(/[<&"]/g, (character) => `&#${character.charCodeAt(0)};`)}"`;
      });
    },
  });
}
