import type { ModdleElement } from './types.ts';

export const is = (element: ModdleElement | undefined, ...types: string[]): boolean =>
  element !== undefined && types.some((type) => element.$instanceOf(type));

/** Unlike `get`, it leaves the element as it is. */
export const listOf = (element: ModdleElement | undefined, property: string): ModdleElement[] =>
  (element?.[property] as ModdleElement[] | undefined) ?? [];

export const partOf = (element: ModdleElement | undefined, property: string): ModdleElement | undefined =>
  element?.[property] as ModdleElement | undefined;

export const extensionsOf = (element: ModdleElement | undefined): ModdleElement[] =>
  listOf(partOf(element, 'extensionElements'), 'values');

export const extensionOf = (element: ModdleElement | undefined, type: string): ModdleElement | undefined =>
  extensionsOf(element).find((extension) => extension.$type === type);

function childrenOf(element: ModdleElement): ModdleElement[] {
  if (element.$descriptor.isGeneric) return element.$children ?? [];
  return (element.$descriptor.properties ?? [])
    .filter(({ name, isReference, isAttr }) => !isReference && !isAttr && Object.hasOwn(element, name))
    .flatMap(({ name }) => element[name])
    .filter((value): value is ModdleElement => typeof value === 'object' && value !== null && '$type' in value);
}

/** The element and everything in it, each before its parts. */
export function allIn(element: ModdleElement): ModdleElement[] {
  const all = [element];
  for (const each of all) for (const child of childrenOf(each)) all.push(child);
  return all;
}
