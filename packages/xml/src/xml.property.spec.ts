import { expect, it } from 'vitest';
import { anyText, forSeeds, readOrRefuse, spoil, type Dice } from '../../../e2e/support/properties.ts';
import { decodeText, parseXml, XmlError, type XmlElement } from './index.ts';

interface Tree {
  name: string;
  namespace: string;
  line: number;
  attributes: { name: string; namespace: string; value: string }[];
  text: string;
  children: Tree[];
}

const NAMES = ['a', 'task', 'b-1.x', 'größe', '注文', '__proto__', 'constructor'];
const ENTITIES = { '<': '&lt;', '>': '&gt;', '&': '&amp;', '"': '&quot;', "'": '&apos;' };
const MARKUP = ['<', '</a>', '<a>', '<!--', '<![CDATA[', '<?', '&#', '&#xD800;', '&x;', ' xmlns:p=""', ' p:a="1"'];

/** Makes up a tree while it writes it, in any of the ways that XML allows. */
class Writer {
  xml = '';
  private readonly lineEnd: string;

  constructor(private readonly dice: Dice) {
    this.lineEnd = dice.pick(['\n', '\r\n', '\r']);
  }

  element(depth: number, inherited: Record<string, string>): Tree {
    const { dice } = this;
    const declared = Object.fromEntries(dice.several(0, 2, () => [dice.pick(['', 'p', 'q']), `urn:${dice.below(3)}`]));
    const scope = { ...inherited, ...declared };
    const qualify = (name: string, plain: string) => {
      const prefix = dice.pick(Object.keys(scope));
      return { written: prefix ? `${prefix}:${name}` : name, name, namespace: prefix ? scope[prefix] : plain };
    };
    const { written: tag, ...named } = qualify(dice.pick(NAMES), scope['']);
    const tree: Tree = { ...named, line: this.xml.split(this.lineEnd).length, attributes: [], text: '', children: [] };
    this.xml += `<${tag}`;
    for (const name of new Set(dice.several(0, 3, () => dice.pick(NAMES)))) {
      const { written, ...attribute } = { ...qualify(name, ''), value: anyText(dice) };
      this.attribute(written, attribute.value);
      tree.attributes.push(attribute);
    }
    for (const [prefix, uri] of Object.entries(declared)) this.attribute(prefix ? `xmlns:${prefix}` : 'xmlns', uri);
    const parts = dice.below(depth > 0 ? 5 : 2);
    this.xml += parts === 0 ? '/>' : '>';
    for (let part = 0; part < parts; part++) {
      if (depth > 0 && dice.oneIn(2)) tree.children.push(this.element(depth - 1, scope));
      else tree.text += this.text();
    }
    if (parts > 0) this.xml += `</${tag}${dice.pick(['', this.lineEnd])}>`;
    return tree;
  }

  private attribute(name: string, value: string): void {
    const quote = this.dice.pick(['"', "'"]);
    this.xml += `${this.dice.pick([' ', '\t', this.lineEnd])}${name}=${quote}${this.escape(value)}${quote}`;
  }

  private text(): string {
    const text = anyText(this.dice);
    const isData = this.dice.oneIn(3) && !/]]>|\r/.test(text);
    this.xml += isData ? `<![CDATA[${text.replaceAll('\n', this.lineEnd)}]]>` : this.escape(text);
    this.xml += this.dice.pick(['', '', '<!-- <a> & -->', '<?note <a>?>']);
    return text;
  }

  private escape(text: string): string {
    return text.replaceAll(/./gsu, (character) => {
      if (!/[<>&"'\t\n\r]/.test(character) && !this.dice.oneIn(10)) return character;
      const code = character.codePointAt(0);
      return this.dice.pick([ENTITIES[character] ?? `&#${code};`, `&#x${code.toString(16)};`]);
    });
  }
}

function anyFile(dice: Dice): { tree: Tree; xml: string } {
  const writer = new Writer(dice);
  writer.xml = dice.pick(['', ' ', '<?xml version="1.0"?>', '<?xml version="1.0" encoding="ISO-8859-1"?>']);
  return { tree: writer.element(3, { '': '' }), xml: writer.xml };
}

function encoded(dice: Dice, xml: string): Buffer {
  const text = dice.pick(['', '\ufeff']) + xml;
  const wide = () => Buffer.from(text, 'utf16le');
  return dice.pick([() => Buffer.from(text), wide, () => wide().swap16()])();
}

const treeOf = ({ name, namespace, line, attributes, text, children }: XmlElement): Tree => ({
  name,
  namespace,
  line,
  text,
  attributes: [...attributes],
  children: children.map(treeOf),
});

it('reads the tree that was written, with its lines, however it is spelt and encoded', () =>
  forSeeds(300, (dice) => {
    const { tree, xml } = anyFile(dice);
    expect(treeOf(parseXml(decodeText(encoded(dice, xml)))), xml).toEqual(tree);
  }));

it('refuses every file that is cut short', () =>
  forSeeds(300, (dice) => {
    const { xml } = anyFile(dice);
    const beginning = xml.slice(0, dice.below(xml.length));
    expect(() => parseXml(beginning), beginning).toThrow(XmlError);
  }));

it('refuses a spoilt file at one of its lines, or else gives only text that can be stored', () =>
  forSeeds(700, (dice) => {
    const xml = spoil(dice, anyFile(dice).xml, MARKUP);
    const bytes = encoded(dice, xml);
    const isDamaged = dice.oneIn(3) && bytes.length > 0;
    if (isDamaged) bytes[dice.below(bytes.length)] = dice.below(256);
    const root = readOrRefuse(xml, XmlError, () => parseXml(decodeText(bytes)));

    if (root instanceof XmlError) {
      expect(root.problem.line ?? 1, xml).toBeLessThanOrEqual(xml.split(/\r|\n/).length + (isDamaged ? 2 : 0));
      expect(root.problem.message.length, xml).toBeLessThan(400);
      return;
    }
    const texts = [root, ...root.descendants()].flatMap(({ text, attributes }) => [
      text,
      ...attributes.map(({ value }) => value),
    ]);
    expect(texts.filter((text) => text.includes('\0') || /\p{Surrogate}/u.test(text))).toEqual([]);
  }));
