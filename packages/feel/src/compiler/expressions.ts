import { type Code, ContextScope, lookUp } from '../scope.ts';
import type { Node, NodeOf, TypeNode } from '../syntax/ast.ts';
import { parseTemporal } from '../temporal/parse.ts';
import { opposite } from '../values/arithmetic.ts';
import { quote } from '../values/format.ts';
import { parseNumber } from '../values/number.ts';
import { property } from '../values/properties.ts';
import type { FeelType } from '../values/types.ts';
import { newContext, type Value } from '../values/value.ts';
import { compileCall, compileFunction } from './calls.ts';
import type { Compiler } from './compiler.ts';
import { compileFilter } from './filters.ts';
import { compileFor, compileQuantifier } from './loops.ts';
import { compileBetween, compileBinary, compileInstanceOf, compileInterval, compileUnaryTest } from './operators.ts';
import { resolveType } from './types.ts';

/** Turns nodes into closures. Their steps are paid for in advance, by whoever runs them or repeats them. */
export class ExpressionCompiler implements Compiler {
  constructor(private readonly namedType?: (name: string) => FeelType | undefined) {}

  type(node: TypeNode): FeelType | undefined {
    return resolveType(node, this.namedType);
  }

  compile(node: Node): Code {
    switch (node.kind) {
      case 'constant':
        return constant(node.value);
      case 'number':
        return literal(parseNumber(node.text), 'A number is too large: the limit is 1e6145.');
      case 'temporal':
        return literal(parseTemporal(node.text), `@${quote(node.text)} is not a date, time or duration.`);
      case 'name':
        return compileName(node.name);
      case 'group':
        return this.compile(node.operand);
      case 'negate': {
        const operand = this.compile(node.operand);
        return (scope, run) => opposite(operand(scope, run), run);
      }
      case 'path': {
        const [operand, name] = [this.compile(node.operand), node.name];
        return (scope, run) => property(operand(scope, run), name, run);
      }
      case 'list':
      case 'tests': {
        const items = node.items.map((item) => this.compile(item));
        return (scope, run) => items.map((item) => item(scope, run));
      }
      case 'context':
        return this.compileContext(node);
      case 'if':
        return this.compileIf(node);
      case 'binary':
        return compileBinary(node, this);
      case 'between':
        return compileBetween(node, this);
      case 'instanceOf':
        return compileInstanceOf(node, this);
      case 'unaryTest':
        return compileUnaryTest(node, this);
      case 'interval':
        return compileInterval(node, this);
      case 'filter':
        return compileFilter(node, this);
      case 'for':
        return compileFor(node, this);
      case 'some':
      case 'every':
        return compileQuantifier(node, this);
      case 'call':
        return compileCall(node, this);
      case 'function':
        return compileFunction(node, this);
    }
  }

  private compileIf(node: NodeOf<'if'>): Code {
    const condition = this.compile(node.condition);
    const consequent = this.compile(node.consequent);
    const alternative = this.compile(node.alternative);
    return (scope, run) => (condition(scope, run) === true ? consequent(scope, run) : alternative(scope, run));
  }

  private compileContext(node: NodeOf<'context'>): Code {
    const keys = new Set<string>();
    for (const [key] of node.entries) {
      if (keys.has(key)) return literal(undefined, `The context has the key ${quote(key)} twice.`);
      keys.add(key);
    }
    const entries = node.entries.map(([key, value]) => ({ key, code: this.compile(value) }));
    return (scope, run) => {
      const context = newContext();
      const inner = new ContextScope(scope, context);
      for (const { key, code } of entries) context[key] = code(inner, run);
      return context;
    };
  }
}

function constant(value: Value): Code {
  return () => value;
}

function literal(value: Value | undefined, fault: string): Code {
  return value === undefined ? (_scope, run) => run.warn(fault) : constant(value);
}

function compileName(name: string): Code {
  const missing = `There is no variable "${name}".`;
  return (scope, run) => {
    const value = lookUp(scope, name, run);
    return value === undefined ? run.warn(missing) : value;
  };
}
