/** Reads into bpmn-moddle what the engine accepts, and bpmn-moddle alone would drop or misread. */
import type { XmlElement } from '@millrace/xml';
import { allIn } from '../model/elements.ts';
import type { Moddle, ModdleElement, ParseWarning } from '../model/types.ts';
import { attributesByNamespace, isStandard, plainValue, SCHEMA_INSTANCE, withoutPrefix } from './schema.ts';
import { NO_NAMESPACE } from './serialise.ts';
import { withAttributes, type Changes } from './tags.ts';

const READABLE_ID = /^[a-z_][\w.-]*$/i;

export interface Parsed {
  definitions: ModdleElement;
  elementsById: Map<string, ModdleElement>;
  /** Elements whose id an earlier one has, with the id that each got instead. */
  renamed: Map<XmlElement, string>;
}

function resolve(moddle: Moddle, elementsById: Parsed['elementsById'], warning: ParseWarning): void {
  const { message, element, property, value } = warning;
  if (!message.startsWith('unresolved reference') || !element || !property || !value) return;
  const { name, type, isMany } = moddle.getPropertyDescriptor(element, property);
  let target = elementsById.get(value.trim()) ?? elementsById.get(withoutPrefix(value));
  // It leads into another file. A stand-in writes it back, but must never be drawn or drawn into.
  if (!target && value.includes(':') && name !== 'processRef' && name !== 'bpmnElement' && type.includes(':')) {
    target = moddle.create(type, { id: value.trim() });
  }
  if (target && isMany) element.get<ModdleElement[]>(name).push(target);
  else if (target) element.set(name, target);
}

export async function parse(xml: string, root: XmlElement, moddle: Moddle): Promise<Parsed> {
  const schema = attributesByNamespace(moddle);
  const isKnown = ({ namespace }: XmlElement): boolean => schema.has(namespace);
  const elements = [root, ...root.descendants(isKnown)].filter(isKnown);
  const taken = new Set(elements.map((element) => element.attribute('id')?.trim()));
  const unused = (stem: string): string => {
    let count = 2;
    while (taken.has(`${stem}_${count}`)) count += 1;
    taken.add(`${stem}_${count}`);
    return `${stem}_${count}`;
  };

  const changes: Changes = new Map();
  const change = (element: XmlElement, name: string, value: string | null): void =>
    void changes.set(element, (changes.get(element) ?? new Map<string, string | null>()).set(name, value));
  const seen = new Set<string>();
  const renamed: Parsed['renamed'] = new Map();
  const aliases = new Map<string, string>();
  for (const element of elements) {
    for (const { name, namespace, value } of element.attributes) {
      const plain = namespace === '' ? plainValue(value, schema.get(element.namespace)?.get(name)) : undefined;
      if (plain === '' || (plain !== undefined && plain !== value)) change(element, name, plain || null);
      // A type with a prefix that is not declared would take its element with it.
      const isType = namespace === SCHEMA_INSTANCE && name === 'type';
      if (isType && !schema.has(element.resolveName(value).namespace ?? '')) change(element, 'xsi:type', null);
    }
    const written = element.attribute('id');
    let id = written?.trim();
    // The ids of `zeebe:` elements are plain text, and need not differ.
    if (!id || !isStandard(element.namespace)) continue;
    if (seen.has(id)) renamed.set(element, (id = unused(id)));
    seen.add(id);
    const alias = READABLE_ID.test(id) ? id : unused(`alias${aliases.size}`);
    if (alias !== id) aliases.set(alias, id);
    if (alias !== written) change(element, 'id', alias);
  }

  for (const element of root.descendants()) if (element.namespace === '') change(element, 'xmlns', NO_NAMESPACE);

  const { rootElement, warnings } = await moddle.fromXML(withAttributes(xml, root, changes));
  const elementsById: Parsed['elementsById'] = new Map();
  for (const element of allIn(rootElement)) {
    if (!element.id || element.$descriptor.isGeneric || element.$type.startsWith('zeebe:')) continue;
    element.id = aliases.get(element.id) ?? element.id;
    elementsById.set(element.id, element);
  }
  for (const warning of warnings) resolve(moddle, elementsById, warning);
  return { definitions: rootElement, elementsById, renamed };
}
