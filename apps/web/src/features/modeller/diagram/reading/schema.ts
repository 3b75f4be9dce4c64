import type { Moddle, PropertyDescriptor } from '../model/types.ts';

/** What bpmn-moddle knows of the attributes in one namespace, by their names. */
export type Attributes = Map<string, PropertyDescriptor[]>;

export const SCHEMA_INSTANCE = 'http://www.w3.org/2001/XMLSchema-instance';

export const isStandard = (namespace: string): boolean => namespace.startsWith('http://www.omg.org/');
export const isLayout = (namespace: string): boolean => isStandard(namespace) && /\/D[IC]$/.test(namespace);

export function attributesByNamespace(moddle: Moddle): Map<string, Attributes> {
  // The layout's three namespaces take types and attributes from each other.
  const layout: Attributes = new Map();
  return new Map(
    moddle.getPackages().map(({ uri, types }) => {
      const attributes: Attributes = isLayout(uri) ? layout : new Map();
      for (const property of types.flatMap(({ properties = [] }) => properties)) {
        const name = property.name.replace(/^.*:/, '');
        attributes.set(name, [...(attributes.get(name) ?? []), property]);
      }
      return [uri, attributes];
    }),
  );
}

/** A flag or a number as bpmn-moddle would write it. Nothing if the attribute is neither. */
export function plainValue(value: string, known: PropertyDescriptor[] = []): string | undefined {
  const text = value.trim();
  if (known.some(({ type }) => type === 'Boolean')) {
    return /^(?:true|1)$/i.test(text) ? 'true' : /^(?:false|0)$/i.test(text) ? 'false' : text;
  }
  if (!known.some(({ type }) => type === 'Integer' || type === 'Real')) return undefined;
  return text !== '' && Number.isFinite(Number(text)) ? String(Number(text)) : text;
}

export const withoutPrefix = (reference: string): string => reference.trim().replace(/^[^:]*:/, '');
