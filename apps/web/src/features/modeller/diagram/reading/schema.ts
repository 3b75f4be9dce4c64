import type { Moddle, PropertyDescriptor } from '../model/types.ts';

/** What bpmn-moddle knows of the attributes in one namespace, by their names. */
export type Attributes = Map<string, PropertyDescriptor[]>;

export function attributesByNamespace(moddle: Moddle): Map<string, Attributes> {
  return new Map(
    moddle.getPackages().map(({ uri, types }) => {
      const attributes: Attributes = new Map();
      for (const property of types.flatMap(({ properties = [] }) => properties)) {
        const name = property.name.replace(/^.*:/, '');
        attributes.set(name, [...(attributes.get(name) ?? []), property]);
      }
      return [uri, attributes];
    }),
  );
}

export const isBoolean = (known: PropertyDescriptor[] | undefined): boolean =>
  known?.some(({ type }) => type === 'Boolean') ?? false;

export const withoutPrefix = (reference: string): string => reference.trim().replace(/^[^:]*:/, '');
