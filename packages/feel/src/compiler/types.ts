import type { TypeNode } from '../syntax/ast.ts';
import { BUILT_IN_TYPES, type FeelType } from '../values/types.ts';

type NamedType = ((name: string) => FeelType | undefined) | undefined;

/** Undefined if any part names a type that does not exist. */
export function resolveType(node: TypeNode, namedType: NamedType): FeelType | undefined {
  switch (node.kind) {
    case 'named':
      return namedType?.(node.name) ?? BUILT_IN_TYPES.get(node.name);
    case 'list':
    case 'range': {
      const element = resolveType(node.element, namedType);
      return element && { kind: node.kind, name: `${node.kind}<${element.name}>`, element };
    }
    case 'context': {
      const entries: [string, FeelType][] = [];
      for (const [key, entry] of node.entries) {
        const type = resolveType(entry, namedType);
        if (!type) return undefined;
        entries.push([key, type]);
      }
      const name = `context<${entries.map(([key, type]) => `${key}: ${type.name}`).join(', ')}>`;
      return { kind: 'context', name, entries };
    }
    case 'function': {
      const parameters = node.parameters.flatMap((parameter) => resolveType(parameter, namedType) ?? []);
      const result = resolveType(node.result, namedType);
      if (!result || parameters.length < node.parameters.length) return undefined;
      return { kind: 'function', name: 'function', parameters, result };
    }
  }
}
