import { parseXml, type XmlElement } from '@millrace/xml';
import { decodedText, type Range, type Text, wholeText } from './text.ts';

const QUOTED = `"[^"]*"|'[^']*'`;
const MARKUP = new RegExp(
  String.raw`<!--[^]*?-->|<!\[CDATA\[(?<data>[^]*?)\]\]>|<\?[^]*?\?>|<(?:[^"'>[]|${QUOTED})*[>[]|(?<text>[^<]+)`,
  'g',
);
const ATTRIBUTE = new RegExp(String.raw`\s([^\s=]+)\s*=\s*(${QUOTED})`, 'g');

/** Raw text, which is taken as it is if it is in a CDATA section. */
type Run = Range & { isLiteral?: boolean };

interface Tag extends Range {
  runs: Run[];
}

/** The start tags of well-formed XML, in order, each with its own text. */
function tagsIn(xml: string): Tag[] {
  const [tags, open]: [Tag[], Tag[]] = [[], []];
  for (const { 0: markup, index: from, groups } of xml.matchAll(MARKUP)) {
    const to = from + markup.length;
    if (groups?.text !== undefined) open.at(-1)?.runs.push({ from, to });
    else if (groups?.data !== undefined) open.at(-1)?.runs.push({ from: from + 9, to: to - 3, isLiteral: true });
    else if (markup.startsWith('</')) open.pop();
    else if (!/^<[!?]/.test(markup)) {
      const tag = { from, to, runs: [] };
      tags.push(tag);
      if (!markup.endsWith('/>')) open.push(tag);
    }
  }
  return tags;
}

function unitsIn(xml: string, { from, to, isLiteral }: Run): Range[] {
  const units = xml.slice(from, to).matchAll(isLiteral ? /\r\n|[^]/g : /&[^;]+;|\r\n|[^]/g);
  return [...units].flatMap(({ 0: raw, index }) => {
    const range = { from: from + index, to: from + index + raw.length };
    const isPair = raw.startsWith('&#') && Number(`0${raw.slice(2, -1)}`) > 0xff_ff;
    return isPair ? [range, range] : [range];
  });
}

/** An XML file whose attributes and texts know their places. The constructor throws `XmlError`. */
export class XmlFile {
  readonly root: XmlElement;
  private readonly whole: Text;
  private tags: Map<XmlElement, Tag | undefined> | undefined;

  constructor(private readonly content: string) {
    this.root = parseXml(content);
    this.whole = wholeText(content);
  }

  attribute(element: XmlElement | undefined, name: string): Text | undefined {
    const value = element?.attribute(name);
    if (!element || value === undefined) return undefined;
    return decodedText(this.whole, value, () => {
      const { from, to } = this.tagOf(element);
      const match = [...this.content.slice(from, to).matchAll(ATTRIBUTE)].find((each) => each[1] === name);
      if (!match?.[2]) return [];
      const end = from + match.index + match[0].length;
      return unitsIn(this.content, { from: end - match[2].length + 1, to: end - 1 });
    });
  }

  text(element: XmlElement | undefined): Text | undefined {
    if (!element) return undefined;
    const units = (): Range[] => this.tagOf(element).runs.flatMap((run) => unitsIn(this.content, run));
    return decodedText(this.whole, element.text, units);
  }

  private tagOf(element: XmlElement): Tag {
    if (!this.tags) {
      const tags = tagsIn(this.content);
      this.tags = new Map([this.root, ...this.root.descendants()].map((each, index) => [each, tags[index]]));
    }
    return this.tags.get(element) ?? { from: 0, to: 0, runs: [] };
  }
}
