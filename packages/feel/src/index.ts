/**
 * FEEL, compiled once and evaluated under a budget.
 *
 *     const total = compile('sum(order.lines.price) * 1.2');
 *     total.evaluate({ variable: (name) => variables.get(name), now }); // { ok: true, value: 36, warnings: [] }
 */
export { compile, type Evaluation, type Expression } from './expression.ts';
export { DEFAULT_BUDGET, type Environment } from './run.ts';
export { FeelSyntaxError } from './syntax/syntax-error.ts';
export type { Json, JsonObject } from './values/json.ts';
