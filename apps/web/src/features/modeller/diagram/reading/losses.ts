import type { XmlAttribute, XmlElement } from '@millrace/xml';
import type { Moddle, PropertyDescriptor } from '../model/types.ts';
import {
  attributesByNamespace,
  isLayout,
  isStandard,
  plainValue,
  SCHEMA_INSTANCE,
  withoutPrefix,
  type Attributes,
} from './schema.ts';

/** Something in a file that would be gone once the editor writes it. */
export interface Loss {
  kind: 'element' | 'attribute' | 'text';
  name: string;
  line: number;
  /** The name or id of the nearest element that has one. */
  within?: string;
}

/** Lists that follow from the flows and the layout. An entry that names nothing says nothing. */
const DERIVED = new Set(['incoming', 'outgoing', 'flowNodeRef']);

const squeezed = (text: string): string => text.trim().replace(/\s+/g, ' ');

const nameAround = (element: XmlElement | undefined): string | undefined =>
  element && (element.attribute('name') || element.attribute('id') || nameAround(element.parent));

/** One spelling for all the ways in which a value can be written. */
function meaningOf(value: string, name: string, known: Attributes | undefined): string {
  const properties = known?.get(name);
  const text = squeezed(value);
  if (properties?.some(({ isReference }) => isReference)) return text.split(' ').map(withoutPrefix).sort().join(' ');
  return plainValue(text, properties) ?? text;
}

/** Compares a file with what was written from it. `renamed` has the new ids of elements that shared one. */
export function lossesBetween(
  original: XmlElement,
  written: XmlElement,
  moddle: Moddle,
  renamed: Map<XmlElement, string> = new Map(),
): Loss[] {
  const schema = attributesByNamespace(moddle);
  const losses: Loss[] = [];
  const lose = (kind: Loss['kind'], name: string, at: XmlElement): void =>
    void losses.push({ kind, name, line: at.line, within: nameAround(at) });

  const keyOf = (element: XmlElement): string => {
    const { namespace, name, text, children } = element;
    const id = renamed.get(element) ?? element.attribute('id')?.trim();
    const kind = name === 'formalExpression' ? 'expression' : name;
    return `${namespace} ${kind} ${id || (children.length > 0 ? '' : meaningOf(text, name, schema.get(namespace)))}`;
  };

  const saysNothing = (element: XmlElement): boolean =>
    isStandard(element.namespace) &&
    (DERIVED.has(element.name) ||
      (element.attributes.length === 0 && element.text.trim() === '' && element.children.length === 0));

  const isKept = ({ name, namespace, value }: XmlAttribute, before: XmlElement, after: XmlElement): boolean => {
    if (name === 'id' || value.trim() === '' || (namespace === SCHEMA_INSTANCE && name === 'type')) return true;
    const known = schema.get(namespace || before.namespace);
    const meaning = meaningOf(value, name, known);
    // An attribute with its own element's prefix is written without it.
    const now =
      after.attribute(name, namespace) ?? (namespace === before.namespace ? after.attribute(name) : undefined);
    if (now !== undefined) return meaningOf(now, name, known) === meaning;
    // A default is left out, and so is the layout's reference to something that is not there.
    const isIdle = (each: PropertyDescriptor): boolean =>
      String(each.default) === meaning || (each.isReference === true && isLayout(before.namespace));
    return known?.get(name)?.some(isIdle) ?? false;
  };

  const compare = (before: XmlElement, after: XmlElement): void => {
    for (const attribute of before.attributes) {
      if (!isKept(attribute, before, after)) lose('attribute', attribute.name, before);
    }
    const textOf = ({ text, name, namespace }: XmlElement): string =>
      meaningOf(text, name, schema.get(namespace)).replaceAll(' ', '');
    if (textOf(before) !== textOf(after)) lose('text', before.name, before);

    const candidates = new Map<string, XmlElement[]>();
    for (const child of after.children.toReversed()) {
      const key = keyOf(child);
      if (!candidates.get(key)?.push(child)) candidates.set(key, [child]);
    }
    for (const child of before.children) {
      const match = candidates.get(keyOf(child))?.pop();
      if (match) compare(child, match);
      else if (!saysNothing(child)) lose('element', child.name, child);
    }
  };

  compare(original, written);
  return losses;
}
