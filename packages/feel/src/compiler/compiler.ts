import type { Code } from '../scope.ts';
import type { Node, TypeNode } from '../syntax/ast.ts';
import type { FeelType } from '../values/types.ts';

/** What the compiler's parts need of the whole. */
export interface Compiler {
  compile(node: Node): Code;
  /** Undefined if it names a type that does not exist. */
  type(node: TypeNode): FeelType | undefined;
}
