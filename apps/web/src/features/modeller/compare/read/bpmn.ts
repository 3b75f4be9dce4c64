import { parseXml, type XmlElement } from '@millrace/xml';
import { t } from '../messages.ts';
import { layoutIn } from './layout.ts';
import { groupBy, keyMaker, type Part, type Property } from './part.ts';
import { squeezed, withoutPrefix } from './text.ts';
import { idOf, isLayout, isStandard, isTrigger, propertiesOf, typeOf } from './xml-properties.ts';

const DRAWN =
  /(?:Task|Event|Gateway|Flow|Process|Activity|Reference)$|^(?:task|transaction|lane|participant|association|group|textAnnotation|dataObject)$/;
/** They repeat what the flows say, or are listed with the elements that they name. */
const DERIVED = new Set(['incoming', 'outgoing', 'flowNodeRef']);

const isPart = (element: XmlElement): boolean =>
  isStandard(element) &&
  (DRAWN.test(element.name) ||
    (!element.parent?.parent && !/^(?:documentation|extensionElements)$/.test(element.name)));

const nameOf = (element: XmlElement): string =>
  squeezed(element.attribute('name') ?? '') || squeezed(element.child('text')?.text ?? '');

function typeWithTriggers(element: XmlElement): string {
  const triggers = element.children.filter(isTrigger).map(({ name }) => typeOf({ name: name.slice(0, -15) }));
  const event = typeOf(element);
  return triggers.length > 0 ? t('eventType', { trigger: triggers.sort().join(', '), event }) : event;
}

/** A message or an error is not drawn, so the elements that use it stand for it. */
function showAtUsers(parts: Part[]): void {
  const uses = parts.flatMap((part) =>
    part.properties.filter((each) => each.isReference).map(({ value }) => ({ value, part })),
  );
  const users = groupBy(uses, ({ value }) => value);
  for (const part of parts)
    if (part.isBorrowed) part.shownAt = (users.get(part.key) ?? []).flatMap((use) => use.part.id ?? []);
}

export function bpmnParts(xml: string): Part[] {
  const root = parseXml(xml);
  const all = [...root.descendants(isStandard)];
  const elements = all.filter(isPart);
  const byId = groupBy(elements, idOf);
  const newKey = keyMaker();
  const keys = new Map(elements.map((element) => [element, newKey(idOf(element))]));
  const isListedElsewhere = (child: XmlElement): boolean =>
    keys.has(child) || (isStandard(child) && DERIVED.has(child.name)) || (isLayout(child) && child.parent === root);
  const layout = layoutIn(root);
  const laneRefs = groupBy(all, ({ name, text }) => (name === 'flowNodeRef' ? text.trim() : undefined));

  const endOf = (flow: XmlElement, side: string): XmlElement | undefined =>
    byId.get(withoutPrefix(flow.attribute(side) ?? ''))?.[0];
  const plainTitle = (element: XmlElement): string =>
    nameOf(element) || t('unnamed', { type: typeWithTriggers(element), id: idOf(element) ?? '' }).trim();

  function surroundings(element: XmlElement): Property[] {
    let holder = element.parent;
    while (holder && !keys.has(holder)) holder = holder.parent;
    const lanes = (laneRefs.get(idOf(element) ?? '') ?? []).flatMap(({ parent }) => parent ?? []);
    const at = (key: string, label: string, other: XmlElement): Property => {
      return { key, label, value: keys.get(other) ?? '', isReference: true, isIncidental: true };
    };
    return [
      ...(holder ? [at('inside', t('inside'), holder)] : []),
      ...lanes.map((lane, index) => at(`lane ${index}`, t('lane'), lane)),
    ];
  }

  /** The engine takes the flows out of an element in the order of the file. */
  function placeOf(element: XmlElement, from: XmlElement | undefined): Part['place'] {
    if (element.name !== 'sequenceFlow' || !from) return undefined;
    const owner = keys.get(from) ?? '';
    if (from.name !== 'exclusiveGateway') return { owner, list: 'flows', label: t('orderOfLeaving'), isLayout: true };
    const isDefault = from.attribute('default')?.trim() === idOf(element);
    return isDefault ? undefined : { owner, list: 'flows', label: t('orderOfChecking') };
  }

  const parts = elements.map((element): Part => {
    const [id, name] = [idOf(element), nameOf(element)];
    const [from, to] = [endOf(element, 'sourceRef'), endOf(element, 'targetRef')];
    const link = from && to && t('link', { from: plainTitle(from), to: plainTitle(to) });
    return {
      key: keys.get(element) ?? '',
      id,
      title: link ? (name ? `${name} (${link})` : link) : plainTitle(element),
      type: typeWithTriggers(element),
      likeness: [
        link ? `${element.name} ${link}` : name ? `${element.name} ${name}` : undefined,
        /^(?:process|collaboration)$/.test(element.name) ? element.name : undefined,
      ],
      group: element.name,
      properties: [
        ...propertiesOf(element, isListedElsewhere),
        ...surroundings(element),
        ...(layout.get(id ?? '') ?? []),
      ],
      place: placeOf(element, from),
      shownAt: id ? [id] : [],
      isBorrowed: element.parent === root && element.name !== 'process',
    };
  });
  showAtUsers(parts);
  return [...parts, filePart(root, isListedElsewhere)];
}

export function filePart(root: XmlElement, skip: (child: XmlElement) => boolean): Part {
  const type = typeOf(root);
  const id: Property = { key: 'id', label: t('id'), value: idOf(root) ?? '', isLayout: true };
  return {
    key: '\0file',
    title: t('wholeFile'),
    type,
    likeness: ['\0file'],
    properties: [...propertiesOf(root, skip), id],
  };
}
