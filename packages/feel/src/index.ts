/**
 * FEEL, compiled once and evaluated under a budget.
 *
 *     const total = compile('sum(order.lines.price) * 1.2');
 *     total.evaluate({ variable: (name) => variables.get(name), now }); // { ok: true, value: 36, warnings: [] }
 */
export { compile, type Evaluation, type Expression } from './expression.ts';
export { editsBetween } from './mistakes/edits.ts';
export type { ExpressionMistake, Mistake, Role } from './mistakes/mistake.ts';
export { readingsOf, type VariableReading } from './readings.ts';
export { DEFAULT_BUDGET, type Environment } from './run.ts';
export { ParsingAllowance } from './syntax/allowance.ts';
export { FeelSyntaxError } from './syntax/syntax-error.ts';
export type { Json, JsonObject } from './values/json.ts';

// For editors.
export { builtInSignatures, type Signature } from './builtins/index.ts';
export type { Filter, NameAt, Reference, References, Step } from './references.ts';
export type { Piece } from './syntax/pieces.ts';

// For languages that are built on FEEL, as DMN's boxed expressions are.
export { ItemScope } from './compiler/filters.ts';
export { domainOf, PartialScope } from './compiler/loops.ts';
export type { Test } from './compiler/unary-tests.ts';
export { builtInFunction } from './builtins/index.ts';
export { Language } from './language.ts';
export { Abort, Run } from './run.ts';
export { Binding, type Code, ContextScope, type Scope, VARIABLES } from './scope.ts';
export { childrenOf, type Node as SyntaxNode } from './syntax/ast.ts';
export { equals } from './values/compare.ts';
export { defineFunction, type FormalParameter } from './values/functions.ts';
export { toJson } from './values/json.ts';
export { revive } from './values/revive.ts';
export { ANY, BUILT_IN_TYPES, coerce, type FeelType } from './values/types.ts';
export { type Context, describe, entryOf, FeelFunction, isContext, newContext, type Value } from './values/value.ts';
