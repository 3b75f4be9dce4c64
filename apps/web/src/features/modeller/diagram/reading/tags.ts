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

/** Gives new values to some attributes without a prefix, and leaves the rest of the text alone. */
export function withAttributes(xml: string, root: XmlElement, changes: Map<XmlElement, Map<string, string>>): string {
  if (changes.size === 0) return xml;
  return visitTags(xml, root, {
    tag(tag, element) {
      const values = changes.get(element);
      if (!values) return tag;
      return tag.replace(ATTRIBUTE, (written, space: string, name: string) => {
        const value = values.get(name)?.replace(/[<&"]/g, (character) => `&#${character.charCodeAt(0)};`);
        return value === undefined ? written : `${space}${name}="${value}"`;
      });
    },
  });
}
