import type { Run } from '../run.ts';
import { Binding, type Scope } from '../scope.ts';
import { type Node, readsInput } from '../syntax/ast.ts';
import { readBeside } from '../temporal/stored.ts';
import { compare, either, equals, rangeIncludes, type Truth } from '../values/compare.ts';
import { Range, type Value } from '../values/value.ts';
import type { Compiler } from './compiler.ts';

export type Test = (input: Value, scope: Scope, run: Run) => Truth;

/** True if any test holds. In a table's cell, a condition that does not mention `?` may stand for itself. */
export function compileTests(nodes: Node[], compiler: Compiler, inCell: boolean): Test {
  const tests = nodes.map((node) => compileTest(node, compiler, inCell));
  return (input, scope, run) => {
    let result: Truth = false;
    for (const test of tests) {
      result = either(result, test(input, scope, run));
      if (result === true) break;
    }
    return result;
  };
}

function compileTest(node: Node, compiler: Compiler, inCell: boolean): Test {
  if (node.kind === 'group') return compileTest(node.operand, compiler, inCell);
  const code = compiler.compile(node);
  if (readsInput(node)) {
    return (input, scope, run) => {
      const value = code(new Binding(scope, '?', input), run);
      return typeof value === 'boolean' || value === null ? value : satisfies(input, value, run);
    };
  }
  const mayBeCondition = inCell && node.kind !== 'constant' && node.kind !== 'name' && node.kind !== 'path';
  return (input, scope, run) => {
    const value = code(scope, run);
    if (mayBeCondition && typeof value === 'boolean' && typeof input !== 'boolean') return value;
    return satisfies(input, value, run);
  };
}

function satisfies(input: Value, test: Value, run: Run): Truth {
  if (test instanceof Range && !(input instanceof Range)) return rangeIncludes(test, input, run);
  if (!Array.isArray(test)) return compare('=', input, test, run);
  for (const item of test) {
    run.spend(1);
    const holds =
      item instanceof Range && !(input instanceof Range)
        ? rangeIncludes(item, input, run)
        : equals(readBeside(input, item, run), readBeside(item, input, run), run);
    if (holds === true) return true;
  }
  return equals(input, test, run) === true;
}
