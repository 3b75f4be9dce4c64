import { builtInFunction } from '../builtins/index.ts';
import { Abort, type Run } from '../run.ts';
import { type Code, ContextScope, lookUp, type Scope, VARIABLES } from '../scope.ts';
import { costOf, type Node, type NodeOf } from '../syntax/ast.ts';
import { defineFunction } from '../values/functions.ts';
import { describe, FeelFunction, type Value } from '../values/value.ts';
import type { Compiler } from './compiler.ts';

export function compileCall(node: NodeOf<'call'>, compiler: Compiler): Code {
  const { callee: target, names } = node;
  const callee = target.kind === 'name' ? compileCalleeName(target.name) : compiler.compile(target);
  const notCallable = (value: Value): string =>
    target.kind === 'name' ? `There is no function "${target.name}".` : `Cannot call ${describe(value)}.`;
  const codes = node.arguments.map((argument) => compileArgument(argument, target, compiler));
  return (scope, run) => {
    const value = callee(scope, run);
    if (!(value instanceof FeelFunction)) return run.warn(notCallable(value));
    const values: Value[] = [];
    for (const code of codes) values.push(code(scope, run));
    return value.invoke(values, names, run);
  };
}

function compileCalleeName(name: string): Code {
  const builtIn = builtInFunction(name) ?? null;
  return (scope, run) => lookUpFunction(scope, name, run) ?? builtIn;
}

/** Skips what is not a function, so that a variable called `count` leaves `count(list)` working. */
function lookUpFunction(scope: Scope, name: string, run: Run): FeelFunction | undefined {
  for (let link: Scope | undefined = scope; link && link !== VARIABLES; link = link.parent) {
    run.spend(0.25);
    const value = link.own(name, run);
    if (value instanceof FeelFunction) return value;
  }
  return undefined;
}

const EXPECT_MISSING_VALUES = new Set(['is defined', 'get or else']);

function compileArgument(argument: Node, callee: Node, compiler: Compiler): Code {
  const code = compiler.compile(argument);
  const calleeName = callee.kind === 'name' ? callee.name : '';
  if (EXPECT_MISSING_VALUES.has(calleeName) && isReference(argument)) return withoutWarnings(code);
  // A built-in function may be handed to one that takes functions. Elsewhere `count` is a variable, missing or not.
  const takesFunctions = calleeName === 'sort' || !builtInFunction(calleeName);
  const builtIn = argument.kind === 'name' && takesFunctions ? builtInFunction(argument.name) : undefined;
  if (!builtIn || argument.kind !== 'name') return code;
  return (scope, run) => {
    const value = lookUp(scope, argument.name, run);
    return value === undefined ? builtIn : value;
  };
}

function isReference(node: Node): boolean {
  return node.kind === 'name' || (node.kind === 'path' && isReference(node.operand));
}

function withoutWarnings(code: Code): Code {
  return (scope, run) => {
    const warningCount = run.warnings.length;
    const value = code(scope, run);
    run.warnings.length = warningCount;
    return value;
  };
}

/** Null would pass for an answer, and the decision would go on to be wrong. */
function refuseExternal(): never {
  throw new Abort('External functions (Java, PMML) cannot be called. Write the function in FEEL.');
}

export function compileFunction(node: NodeOf<'function'>, compiler: Compiler): Code {
  const parameters = node.parameters.map(({ name, type }) => ({ name, type: type && compiler.type(type) }));
  const cost = costOf(node.body);
  const body = node.external ? refuseExternal : compiler.compile(node.body);
  return (scope, outerRun) => {
    outerRun.spend(parameters.length);
    return defineFunction(parameters, cost, (bound, run) => body(new ContextScope(scope, bound), run));
  };
}
