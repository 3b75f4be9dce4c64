import { listOf } from '../model/elements.ts';
import type { Moddle, ModdleElement } from '../model/types.ts';
import { moduleOf } from './module.ts';

let copied: unknown;

/** One clipboard for all the diagrams of a browser's tab. */
export const clipboardModule = {
  clipboard: [
    'value',
    {
      get: () => copied,
      set: (tree: unknown) => (copied = tree),
      clear: () => (copied = undefined),
      isEmpty: () => !copied,
    },
  ],
};

const attributesOf = (element: ModdleElement): Record<string, unknown> =>
  element.$descriptor.isGeneric
    ? Object.fromEntries(Object.entries(element).filter(([name]) => name === '$body' || !name.startsWith('$')))
    : { ...element.$attrs };

const declared = (element: ModdleElement | undefined, name: string): unknown =>
  element && (attributesOf(element)[name] ?? declared(element.$parent, name));

/** With the declarations of their prefixes, unless the diagram that they go to has the same. */
function portableAttributes(element: ModdleElement, definitions: ModdleElement | undefined): Record<string, unknown> {
  const attributes = attributesOf(element);
  for (const name of Object.keys(attributes)) {
    const declaration = `xmlns:${name.split(':')[0]}`;
    const namespace = name.includes(':') && declared(element, declaration);
    if (namespace) attributes[declaration] = namespace;
  }
  const isNeeded = ([name, value]: [string, unknown]): boolean =>
    name !== 'xsi:type' && (!name.startsWith('xmlns:') || definitions?.$attrs?.[name] !== value);
  return Object.fromEntries(Object.entries(attributes).filter(isNeeded));
}

function copyForeign(element: ModdleElement, moddle: Moddle, definitions: ModdleElement | undefined): ModdleElement {
  const copy = moddle.createAny(
    element.$type,
    element.$descriptor.ns.uri ?? '',
    portableAttributes(element, definitions),
  );
  copy.$children = element.$children?.map((child) =>
    Object.assign(copyForeign(child, moddle, definitions), { $parent: copy }),
  );
  return copy;
}

const isForeign = (value: unknown): value is ModdleElement =>
  (value as Partial<ModdleElement> | undefined)?.$descriptor?.isGeneric === true;

/** bpmn-js leaves other tools' elements and attributes behind when it copies an element or changes its type. */
export const copyingModule = moduleOf((get) => {
  const [eventBus, moddle] = [get('eventBus'), get('moddle')];
  /** What is cloned goes to the clipboard, and from there to any diagram. */
  const destination = (clone: boolean): ModdleElement | undefined =>
    clone ? undefined : get('bpmnjs').getDefinitions();

  eventBus.on('moddleCopy.canCopyProperty', 1500, ({ property, clone }: { property: unknown; clone: boolean }) =>
    isForeign(property) ? copyForeign(property, moddle, destination(clone)) : undefined,
  );
  type Copying = { sourceElement: ModdleElement; targetElement: ModdleElement; clone: boolean };
  eventBus.on('moddleCopy.canCopyProperties', 1500, ({ sourceElement, targetElement, clone }: Copying) => {
    Object.assign(targetElement.$attrs ?? {}, portableAttributes(sourceElement, destination(clone)));
  });

  // bpmn-js takes a message or error of another diagram for this one's if their ids match, and copies it once per user.
  type Pasting = {
    descriptor: { businessObject: ModdleElement; referencedRootElement?: ModdleElement };
    cache: object;
  };
  const arrivals = new WeakMap<object, Map<ModdleElement, ModdleElement>>();
  eventBus.on('copyPaste.pasteElement', 600, ({ descriptor, cache }: Pasting) => {
    const original = descriptor.referencedRootElement;
    if (!original) return;
    const arrived = arrivals.get(cache) ?? new Map<ModdleElement, ModdleElement>();
    const isSame = (each: ModdleElement): boolean =>
      ['$type', 'name', 'errorCode', 'escalationCode'].every((name) => each[name] === original[name]);
    const roots = listOf(get('bpmnjs').getDefinitions(), 'rootElements');
    const local =
      (roots.includes(original) ? original : roots.find(isSame)) ??
      arrived.get(original) ??
      get('moddleCopy').copyElement(original, get('bpmnFactory').create(original.$type));
    arrivals.set(cache, arrived.set(original, local));
    const [definition = descriptor.businessObject] = listOf(descriptor.businessObject, 'eventDefinitions');
    definition.set(`${original.$type.replace('bpmn:', '').toLowerCase()}Ref`, local);
    delete descriptor.referencedRootElement;
  });
});
