/** Where a setting is kept. The elements on the way there are made when it is set, and removed once they are empty. */
import { listOf, partOf } from '../../diagram/model/elements.ts';
import type { ModdleElement, PropertyDescriptor } from '../../diagram/model/types.ts';

/** The only way in which the panel changes a diagram. */
export interface Editor {
  create(type: string, parent: ModdleElement, properties?: object): ModdleElement;
  set(target: ModdleElement, properties: Record<string, unknown>): void;
}

export interface Place {
  find(): ModdleElement | undefined;
  ensure(editor: Editor): ModdleElement;
  /** Removes the element if it says nothing. */
  tidy(editor: Editor): void;
}

export interface Part extends Place {
  remove(editor: Editor): void;
}

const propertyOf = (element: ModdleElement, name: string): PropertyDescriptor | undefined =>
  element.$descriptor.properties?.find((property) => property.name === name);

/** A default counts as absent, since it is not written to the file. */
export function textOf(element: ModdleElement | undefined, name: string): string {
  const value = element?.[name];
  if (!element || value === propertyOf(element, name)?.default) return '';
  return typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' ? String(value) : '';
}

export function isEmpty(element: ModdleElement, besides: string[] = []): boolean {
  const hasOthers = Object.keys(element.$attrs ?? {}).some((name) => name !== 'xsi:type');
  const isSet = ({ name, default: fallback }: PropertyDescriptor): boolean => {
    const value = element[name];
    return Array.isArray(value) ? value.length > 0 : value !== undefined && value !== '' && value !== fallback;
  };
  return !hasOthers && !element.$descriptor.properties?.some((each) => !besides.includes(each.name) && isSet(each));
}

export function setText(editor: Editor, place: Place, name: string, text: string): void {
  if (text === textOf(place.find(), name)) return;
  const element = place.ensure(editor);
  const value = propertyOf(element, name)?.type === 'Boolean' ? text === 'true' : text;
  editor.set(element, { [name]: text === '' ? undefined : value });
  place.tidy(editor);
}

export const at = (element: ModdleElement): Place => ({ find: () => element, ensure: () => element, tidy() {} });

/** An element that means something by being there. */
export const kept = (place: Part): Part => ({ ...place, tidy() {} });

function partAt(
  find: Part['find'],
  make: (editor: Editor) => ModdleElement,
  detach: (editor: Editor, element: ModdleElement) => void,
): Part {
  const remove = (editor: Editor): void => {
    const element = find();
    if (element) detach(editor, element);
  };
  const tidy = (editor: Editor): void => {
    const element = find();
    if (element && isEmpty(element, ['id'])) remove(editor);
  };
  return { find, ensure: (editor) => find() ?? make(editor), remove, tidy };
}

/** The one child that `property` holds. */
export function child(holder: Place, property: string, type: string): Part {
  return partAt(
    () => partOf(holder.find(), property),
    (editor) => {
      const parent = holder.ensure(editor);
      const element = editor.create(type, parent);
      editor.set(parent, { [property]: element });
      return element;
    },
    (editor) => {
      editor.set(holder.ensure(editor), { [property]: undefined });
      holder.tidy(editor);
    },
  );
}

/** The children of one type in a list, which may hold others too. */
export interface Members {
  all(): ModdleElement[];
  add(editor: Editor, properties?: object): ModdleElement;
  remove(editor: Editor, member: ModdleElement): void;
  swap(editor: Editor, one: ModdleElement, other: ModdleElement): void;
}

export function members(holder: Place, property: string, type: string): Members {
  const list = (): ModdleElement[] => listOf(holder.find(), property);
  return {
    all: () => list().filter((each) => each.$instanceOf(type)),
    add(editor, properties) {
      const parent = holder.ensure(editor);
      const element = editor.create(type, parent, properties);
      editor.set(parent, { [property]: [...list(), element] });
      return element;
    },
    remove(editor, member) {
      editor.set(holder.ensure(editor), { [property]: list().filter((each) => each !== member) });
      holder.tidy(editor);
    },
    swap(editor, one, other) {
      const swapped = list().map((each) => (each === one ? other : each === other ? one : each));
      editor.set(holder.ensure(editor), { [property]: swapped });
    },
  };
}

export const first = (list: Members): Part =>
  partAt(
    () => list.all()[0],
    (editor) => list.add(editor),
    (editor, element) => list.remove(editor, element),
  );

export const extensions = (holder: Place, type: string): Members =>
  members(child(holder, 'extensionElements', 'bpmn:ExtensionElements'), 'values', type);

export const extension = (holder: Place, type: string): Part => first(extensions(holder, type));

export const expression = (holder: Place, property: string): Part => child(holder, property, 'bpmn:FormalExpression');

export function enclosing(element: ModdleElement, type: string): ModdleElement {
  return element.$instanceOf(type) || !element.$parent ? element : enclosing(element.$parent, type);
}
