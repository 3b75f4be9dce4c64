import { builtInFunction } from '../builtins/index.ts';
import { childrenOf, type Node } from '../syntax/ast.ts';
import { quote } from '../values/format.ts';
import type { ExpressionMistake } from './mistake.ts';
import { nearestBuiltIns } from './suggestions.ts';

/** `deferred` is true in a function's body, which runs late enough to see all entries of the contexts around it. */
type IsBound = (name: string, deferred: boolean) => boolean;

/** The names that a model gives to an expression. Variables are JSON, so none of them is a function. */
export interface Surroundings {
  hasName(name: string): boolean;
  hasMember(name: string): boolean;
}

const MAX_REPORTED = 10;

export function unknownFunctions(roots: Node[], surroundings: Surroundings): ExpressionMistake[] {
  const unknown = new Map<string, 'function' | 'method'>();
  const keys = new Set<string>();

  function visit(node: Node, isBound: IsBound): void {
    if (node.kind === 'call') checkCallee(node.callee, isBound);
    if (node.kind === 'context') {
      const [all, earlier] = [new Set(node.entries.map(([key]) => key)), new Set<string>()];
      const inner: IsBound = (name, deferred) => (deferred ? all : earlier).has(name) || isBound(name, deferred);
      for (const [key, value] of node.entries) {
        visit(value, inner);
        earlier.add(key);
        keys.add(key);
      }
    } else if (node.kind === 'function') {
      const parameters = new Set(node.parameters.map(({ name }) => name));
      visit(node.body, (name) => parameters.has(name) || isBound(name, true));
    } else if (node.kind === 'filter') {
      visit(node.operand, isBound);
      // An item's entries are in scope, and any context may be an item.
      const mayBeEntry = (name: string): boolean => name === 'item' || keys.has(name) || surroundings.hasMember(name);
      visit(node.condition, (name, deferred) => mayBeEntry(name) || isBound(name, deferred));
    } else if ('iterations' in node) {
      const names = new Set([...node.iterations.map(({ name }) => name), 'partial']);
      for (const child of childrenOf(node))
        visit(child, (name, deferred) => names.has(name) || isBound(name, deferred));
    } else {
      for (const child of childrenOf(node)) visit(child, isBound);
    }
  }

  function checkCallee(callee: Node, isBound: IsBound): void {
    let owner = callee;
    while (owner.kind === 'path') owner = owner.operand;
    if (owner.kind !== 'name' || isBound(owner.name, false)) return;
    if (callee.kind === 'path') unknown.set(callee.name, 'method');
    else if (!builtInFunction(owner.name)) unknown.set(owner.name, 'function');
  }

  for (const root of roots) visit(root, (name) => surroundings.hasName(name));
  return [...unknown].slice(0, MAX_REPORTED).map(([name, kind]) => ({
    code: 'UNKNOWN_FUNCTION',
    message: kind === 'method' ? describeMethod(name) : describeFunction(name),
  }));
}

function describeFunction(name: string): string {
  const nearest = nearestBuiltIns(name).map((each) => `${each}()`);
  const mend =
    nearest.length > 0 ? `Did you mean ${nearest.join(' or ')}?` : 'Call a built-in function, or define this one.';
  return `There is no function ${quote(name)}, so the call gives null. ${mend}`;
}

function describeMethod(name: string): string {
  const cause = `A variable has no method ${quote(name)}, so the call gives null.`;
  return `${cause} Pass the value to a function, as in contains(text, "a").`;
}
