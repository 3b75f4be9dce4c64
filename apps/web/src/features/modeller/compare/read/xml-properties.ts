/** Lists everything in an element, known or not. What is known only gets better words, and fewer false alarms. */
import type { XmlAttribute, XmlElement } from '@millrace/xml';
import { t } from '../messages.ts';
import { wordFor } from '../vocabulary.ts';
import { groupBy, type Property } from './part.ts';
import { spaced, squeezed, squeezedFeel, withoutPrefix } from './text.ts';

const set = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

const STANDARD =
  /^https?:\/\/www\.omg\.org\/spec\/(?:BPMN\/20100524\/MODEL|DMN\/\d{8}(?:\/(?:MODEL\/?|dmn\d*\.xsd)?)?)$/;
const OURS = set('http://camunda.org/schema/zeebe/1.0 urn:millrace:bpmn:1');
const LAYOUT =
  /^https?:\/\/(?:www\.omg\.org\/spec\/.*\/(?:DI|DC|DMNDI)\/?$|www\.omg\.org\/spec\/BPMN\/non-normative\/color|bpmn\.io\/schema\/\w+\/biocolor|bpmn\.io\/schema\/dmn\/biodi)/;
const SCHEMA_INSTANCE = 'http://www.w3.org/2001/XMLSchema-instance';
const MODELER = 'http://camunda.org/schema/modeler/1.0';

/** They mean nothing while they are empty. */
const CONTAINERS = set(`extensionElements ioMapping taskHeaders properties executionListeners taskListeners laneSet
  childLaneSet documentation description text inputValues outputValues defaultOutputEntry retry timeouts
  assignmentDefinition taskSchedule`);
/** A reader needs no word for them on the way to what they hold. */
const SILENT = set('multiInstanceLoopCharacteristics standardLoopCharacteristics decisionTable literalExpression');
const PROSE = set('name label documentation description question');
const UNORDERED = set(`header property searchAttribute userTaskForm dataInput dataOutput dataInputAssociation
  dataOutputAssociation dataInputRefs dataOutputRefs`);
/** The attribute that tells one of a list from the others. */
const NAMED_BY = new Map(
  Object.entries({
    header: 'key',
    input: 'target',
    output: 'target',
    executionListener: 'type',
    userTaskForm: 'id',
    property: 'name',
    column: 'name',
    searchAttribute: 'name',
    itemComponent: 'name',
    formalParameter: 'name',
  }),
);
const REFERENCES = set(`default sourceRef targetRef attachedToRef messageRef signalRef errorRef escalationRef processRef
  activityRef dataObjectRef dataStoreRef categoryValueRef`);
const DEFAULTS = new Map([
  ...[...set('cancelActivity isInterrupting waitForCompletion cancelRemainingInstances')].map((name) => [name, 'true']),
  ...[
    ...set(`isSequential triggeredByEvent isForCompensation parallelMultiple instantiate isClosed testBefore
      isCollection`),
  ].map((name) => [name, 'false']),
  ...Object.entries({
    startQuantity: '1',
    completionQuantity: '1',
    processType: 'None',
    gatewayDirection: 'Unspecified',
    eventGatewayType: 'Exclusive',
    associationDirection: 'None',
    textFormat: 'text/plain',
    behavior: 'All',
    hitPolicy: 'UNIQUE',
    preferredOrientation: 'Rule-as-Row',
  }),
] as [string, string][]);

export const isStandard = ({ namespace }: { namespace: string }): boolean => STANDARD.test(namespace);
export const isLayout = ({ namespace }: { namespace: string }): boolean => LAYOUT.test(namespace);
const isKnown = (element: XmlElement): boolean => isStandard(element) || OURS.has(element.namespace);

export const idOf = (element: XmlElement): string | undefined => element.attribute('id')?.trim() || undefined;

/** What a property's value is while the file does not state it, as it is shown. */
export function defaultOf({ key }: Property): string | undefined {
  const value = DEFAULTS.get(/^(?:\/ [^/]*)*@ (\w+)$/.exec(key)?.[1] ?? '');
  return value && shownBoolean(value);
}

const shownBoolean = (value: string): string => (value === 'true' ? t('yes') : value === 'false' ? t('no') : value);

/** Prefixes are a file's own choice, so another tool's names go by its address: `camunda:asyncBefore`. */
function foreignName({ name, namespace }: { name: string; namespace: string }): string {
  const tool = /([\w-]+)\.[a-z]+(?:\/|$)/i.exec(namespace)?.[1] ?? /^urn:([\w-]+)/.exec(namespace)?.[1];
  return tool ? `${tool}:${name}` : name;
}

const qualified = (item: XmlElement | XmlAttribute): string => `${isStandard(item) ? '' : item.namespace} ${item.name}`;

function nameIn(element: XmlElement): { attribute?: string; name?: string } {
  if (isStandard(element) && (element.name === 'contextEntry' || element.name === 'binding'))
    return { name: (element.child('variable') ?? element.child('parameter'))?.attribute('name') };
  const attribute = isKnown(element)
    ? NAMED_BY.get(element.name)
    : ['name', 'key', 'id'].find((each) => element.attribute(each));
  return { attribute, name: attribute && element.attribute(attribute)?.trim() };
}

interface Path {
  key: string;
  /** The words for the elements around this one. */
  context: string[];
  /** For this one. The part itself has none. */
  word?: string;
  name?: string;
  namedBy?: string;
  /** From 2, where several have the same name. */
  nth?: number;
  isLayout?: boolean;
}

const joined = ({ nth }: Path, words: (string | undefined)[]): string =>
  words.filter(Boolean).join(' › ') + (nth ? ` (${nth})` : '');

function valueOf({ name, namespace, value }: XmlAttribute, element: XmlElement): string | undefined {
  if (namespace === SCHEMA_INSTANCE && name === 'type') return isKnown(element) ? undefined : withoutPrefix(value);
  if (namespace !== '' || !isKnown(element)) return value;
  // A header's value reaches the worker as it is written.
  if (name === 'value' && (element.name === 'header' || element.name === 'property')) return value || undefined;
  const text = value.trim();
  if (!isStandard(element)) return (text.startsWith('=') ? squeezedFeel(text) : text) || undefined;
  if (name === 'id') return undefined;
  if (REFERENCES.has(name) || name === 'typeRef') return withoutPrefix(text) || undefined;
  const isBoolean = name === 'isExecutable' || /^(?:true|false)$/.test(DEFAULTS.get(name) ?? '');
  const meaning = isBoolean && /^[01]$/.test(text) ? String(text === '1') : PROSE.has(name) ? squeezed(text) : text;
  return meaning === '' || meaning === DEFAULTS.get(name) ? undefined : meaning;
}

function attributeProperty(attribute: XmlAttribute, element: XmlElement, path: Path): Property[] {
  const { name, namespace } = attribute;
  const value = valueOf(attribute, element);
  if (value === undefined || (namespace === '' && name === path.namedBy)) return [];
  const known = namespace === '' && isKnown(element);
  const isGeneral = name !== 'name' || !path.word;
  const word = known
    ? wordFor([`${element.name}.${name}`, isGeneral ? `.${name}` : ''], { name: path.name })
    : undefined;
  const own = known ? spaced(name) : foreignName(attribute);
  const isAboutTheTool = element.parent === undefined && /^(?:exporter|schemaLocation$)/.test(name);
  return [
    {
      key: `${path.key}@${qualified(attribute)}`,
      label: joined(path, [...path.context, ...(word ? [word] : [path.word, own])]),
      value,
      shown: known ? shownBoolean(value) : undefined,
      wording: known && !path.word ? ({ sourceRef: 'from', targetRef: 'to' } as const)[name as 'sourceRef'] : undefined,
      isReference: known && isStandard(element) && REFERENCES.has(name),
      isIncidental: known && (name === 'name' || name === 'label') && !path.word,
      isLayout:
        path.isLayout ||
        isLayout(attribute) ||
        isAboutTheTool ||
        (namespace === MODELER && name === 'executionPlatformVersion'),
    },
  ];
}

function textIn(element: XmlElement): string {
  const text = element.text.trim();
  if (!isStandard(element)) return text;
  if (PROSE.has(element.name) || element.parent?.name === 'textAnnotation') return squeezed(text);
  if (element.name === 'typeRef') return withoutPrefix(text);
  return text.startsWith('=') || element.name === 'text' ? squeezedFeel(text) : text;
}

export type Skip = (child: XmlElement) => boolean;

function orders(element: XmlElement, children: { child: XmlElement; path: Path }[], path: Path): Property[] {
  const listOf = ({ child }: (typeof children)[number]): string | undefined => {
    // Nobody knows what order means to another tool, or in a boxed expression, so there it is all one list.
    if (!isKnown(element) || /^(?:list|row)$/.test(element.name)) return '';
    if (isStandard(child) && child.name.endsWith('EventDefinition')) return 'events';
    return isKnown(child) && UNORDERED.has(child.name) ? undefined : qualified(child);
  };
  return [...groupBy(children, listOf)].flatMap(([list, members]) => {
    const [first] = members;
    if (!first || members.length < 2) return [];
    const name = isKnown(first.child) ? spaced(first.child.name) : foreignName(first.child);
    const word = (isKnown(first.child) && wordFor([`order.${first.child.name}`])) || t('orderOf', { name });
    return {
      key: `${path.key}#${list}`,
      label: joined(path, [...first.path.context, word]),
      value: '',
      shown: members.map((member) => member.path.name ?? member.path.word).join(', '),
      items: members.map((member) => member.path.key),
      isIncidental: true,
      isLayout: first.path.isLayout,
    };
  });
}

function pathTo(child: XmlElement, parent: XmlElement, path: Path, counts: Map<string, number>): Path {
  const { attribute: namedBy, name } = nameIn(child);
  const key = `${path.key}/${qualified(child)} ${encodeURIComponent(name ?? '')}`;
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  const isSilent = isKnown(parent) && (CONTAINERS.has(parent.name) || SILENT.has(parent.name) || isTrigger(parent));
  const plain = [isKnown(child) ? spaced(child.name) : foreignName(child), name].filter(Boolean).join(' ');
  const isText = isStandard(child) && child.name === 'text' && path.word !== undefined;
  return {
    key: `${key} ${count}`,
    context: isSilent || isText || !path.word ? path.context : [...path.context, path.word],
    word: isText ? path.word : (isKnown(child) && wordFor([child.name], { name })) || plain,
    name,
    namedBy,
    nth: count > 1 ? count : path.nth,
    isLayout: path.isLayout || isLayout(child),
  };
}

export const isTrigger = (element: XmlElement): boolean =>
  isStandard(element) && element.name.endsWith('EventDefinition');

function* walk(element: XmlElement, path: Path, skip: Skip): Generator<Property> {
  for (const attribute of element.attributes) yield* attributeProperty(attribute, element, path);
  const label = joined(path, [...path.context, path.word ?? t('text')]);
  const text = textIn(element);
  if (text !== '') yield { key: `${path.key}$`, label, value: text, isLayout: path.isLayout };
  // An event's triggers are part of its type.
  if (path.word && !(isKnown(element) && CONTAINERS.has(element.name)) && !isTrigger(element)) {
    const isPresence = !element.name.endsWith('LoopCharacteristics');
    yield { key: path.key, label, value: '', wording: 'flag', isPresence, isLayout: path.isLayout };
  }
  const counts = new Map<string, number>();
  const children = element.children
    .filter((child) => !skip(child))
    .map((child) => ({ child, path: pathTo(child, element, path, counts) }));
  for (const each of children) yield* walk(each.child, each.path, skip);
  yield* orders(element, children, path);
}

/** `skip` picks what is listed elsewhere, at any depth. */
export const propertiesOf = (element: XmlElement, skip: Skip = () => false): Property[] => [
  ...walk(element, { key: '', context: [] }, skip),
];

export const typeOf = ({ name }: { name: string }): string => wordFor([`type.${name}`]) ?? spaced(name);
