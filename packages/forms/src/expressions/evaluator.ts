import {
  compile,
  type Expression,
  FeelSyntaxError,
  type Json,
  type JsonObject,
  Language,
  type SyntaxNode,
} from '@millrace/feel';
import { valueAt } from '../json.ts';

const MAX_CACHED = 2000;
/** A form has many expressions, each of which may be evaluated for every row. */
const STEPS_PER_EVALUATION = 200_000;
const STEPS_PER_FORM = 5_000_000;

export interface Parsed {
  tree: SyntaxNode;
  expression: Expression;
}

export type Names = (name: string) => Json | undefined;

export class TooCostly extends Error {}

export const isExpression = (value: unknown): value is `=${string}` =>
  typeof value === 'string' && value.startsWith('=');

const cache = new Map<string, Parsed | FeelSyntaxError>();
let language: Language | undefined;

/** The source has no leading `=`. */
export function parse(source: string): Parsed | FeelSyntaxError {
  let parsed = cache.get(source);
  if (parsed) return parsed;
  try {
    language ??= new Language();
    parsed = { tree: language.tree(source), expression: compile(source) };
  } catch (error) {
    if (!(error instanceof FeelSyntaxError)) throw error;
    parsed = error;
  }
  if (cache.size >= MAX_CACHED) cache.clear();
  cache.set(source, parsed);
  return parsed;
}

/** Evaluates a form's expressions at one time and under one budget. What fails gives null, as in form-js. */
export class Evaluator {
  private stepsLeft = STEPS_PER_FORM;

  constructor(readonly now: number) {}

  /** Throws `TooCostly`. */
  spend(steps: number): void {
    this.stepsLeft -= steps;
    if (this.stepsLeft < 0) throw new TooCostly('The form used up its budget.');
  }

  /** A property that may be an expression. Anything else is its own value. */
  value(property: Json | undefined, names: Names | JsonObject): Json | undefined {
    return isExpression(property) ? (this.run(property.slice(1), names) ?? null) : property;
  }

  /**
   * Whether `conditional.hide` or `readonly` applies. form-js reads them as unary tests of null, so null holds just as
   * true does, and an outermost `not()` negates that verdict.
   */
  holds(condition: Json | undefined, names: Names | JsonObject): boolean {
    if (!isExpression(condition)) return false;
    const source = condition.slice(1).trim();
    const parsed = parse(source);
    if (parsed instanceof FeelSyntaxError) return false;
    const { tree } = parsed;
    const isNegation = tree.kind === 'call' && tree.callee.kind === 'name' && tree.callee.name === 'not';
    const value = this.run(isNegation ? source.replace(/^not/, '') : source, names) ?? null;
    return (value === true || value === null) !== isNegation;
  }

  /** Undefined if it does not parse or fails. */
  run(source: string, names: Names | JsonObject): Json | undefined {
    const parsed = parse(source);
    if (parsed instanceof FeelSyntaxError) return undefined;
    const variable = typeof names === 'function' ? names : (name: string): Json | undefined => valueAt(names, [name]);
    // An evaluation does not tell what it spent, so it gets a small budget first, and pays for each that it gets.
    for (let budget = STEPS_PER_EVALUATION / 4 ** 6; ; budget *= 4) {
      this.spend(budget);
      const result = parsed.expression.evaluate({ variable, now: this.now, budget, seed: String(this.now) });
      if (result.ok) return result.value;
      if (!result.message.includes('used up its budget')) return undefined;
      if (budget >= STEPS_PER_EVALUATION) throw new TooCostly(result.message);
    }
  }
}
