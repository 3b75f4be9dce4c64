import { FACTS_NAME, type Dynamic } from '@millrace/bpmn';
import { DEFAULT_BUDGET, type Environment, type Expression, type Json } from '@millrace/feel';
import type { Activation } from '../state/activation.ts';
import { factsAt } from '../state/facts.ts';
import { abridge, Fault } from './incidents.ts';
import { readVariable } from './results.ts';
import type { Run } from './run.ts';

/** Values that an expression sees in front of its scope's variables. */
export type Overlay = (name: string) => Json | undefined;

/** Ids, types and names end up in indexes and URLs. */
export const MAX_NAME_LENGTH = 255;
const MAX_KEY_LENGTH = 1000;

/** FEEL steps that are worth about a millisecond. */
const CHEAP_BUDGET = 10_000;

export const isStorable = (text: string, length: number): boolean => text.length <= length && !/[\0\p{Cs}]/u.test(text);

interface Outcome {
  value: Json;
  warnings: string[];
}

function wrongType(source: Dynamic, what: string, wanted: string, { value, warnings }: Outcome): Fault {
  const shown = typeof source === 'string' ? 'it is' : `"=${abridge(source.source, 200)}" gave`;
  const why = warnings[0] === undefined ? '' : ` (${warnings[0]})`;
  return new Fault(
    'WRONG_TYPE',
    `Expected ${wanted} for ${what}, but ${shown} ${abridge(JSON.stringify(value), 200)}${why}. ` +
      'Correct the variables and retry.',
  );
}

/** Evaluates expressions in one scope, and turns a result of the wrong type into a fault that says why. */
export class Evaluator {
  private readonly run: Run;
  private readonly scope: Activation;
  private readonly overlay: Overlay | undefined;
  private made: Environment | undefined;
  private read: Set<string> | undefined;

  constructor(run: Run, scope: Activation, overlay?: Overlay) {
    this.run = run;
    this.scope = scope;
    this.overlay = overlay;
  }

  /** Made on demand, since most steps have only constants. */
  get environment(): Environment {
    if (this.made) return this.made;
    const { run, scope, overlay } = this;
    const { state } = run;
    this.made = {
      variable: (name): Json | undefined => {
        this.read?.add(name);
        if (name === FACTS_NAME) return factsAt(state, scope);
        const value = overlay?.(name);
        return value === undefined ? readVariable(run, scope, name) : value;
      },
      now: run.now,
    };
    let evaluations = 0;
    return Object.defineProperty(this.made, 'seed', {
      get: (): string => {
        const { namespace, workflowId, run: runNumber } = state.identity;
        return [namespace, workflowId, runNumber, state.events, evaluations++].join('/');
      },
    });
  }

  /** Collects the names that are looked up from now on. */
  noteReads(): Set<string> {
    return (this.read = new Set());
  }

  /** `what` names the expression's place in a message, as in `the condition of flow "toReview"`. */
  value(source: Dynamic, what: string): Json {
    return typeof source === 'string' ? source : this.evaluate(source, what).value;
  }

  /** `convert` gives `undefined` for a value that is not `wanted`. */
  typed<Value>(source: Dynamic, what: string, wanted: string, convert: (value: Json) => Value | undefined): Value {
    const result = this.evaluate(source, what);
    const converted = convert(result.value);
    if (converted === undefined) throw wrongType(source, what, wanted, result);
    return converted;
  }

  /** Null means "none", unless it comes of a mistake, such as a variable that is not there. */
  optional<Value>(
    source: Dynamic | undefined,
    what: string,
    wanted: string,
    convert: (value: Json) => Value | undefined,
  ): Value | undefined {
    if (source === undefined) return undefined;
    const result = this.evaluate(source, what);
    if (result.value === null && result.warnings.length === 0) return undefined;
    const converted = convert(result.value);
    if (converted === undefined) throw wrongType(source, what, wanted, result);
    return converted;
  }

  boolean(source: Expression, what: string): boolean {
    return this.typed(source, what, 'true or false', (value) => (typeof value === 'boolean' ? value : undefined));
  }

  list(source: Expression, what: string): Json[] {
    return this.typed(source, what, 'a list', (value) => (Array.isArray(value) ? value : undefined));
  }

  count(source: number | Expression, what: string, least: number): number {
    if (typeof source === 'number') return source;
    return this.typed(source, what, `a whole number of at least ${least}`, (value) =>
      typeof value === 'number' && Number.isSafeInteger(value) && value >= least ? value : undefined,
    );
  }

  name(source: Dynamic, what: string): string {
    return this.typed(source, what, `text of 1 to ${MAX_NAME_LENGTH} characters`, (value) =>
      typeof value === 'string' && value !== '' && isStorable(value, MAX_NAME_LENGTH) ? value : undefined,
    );
  }

  /** A correlation key or an error code: a number matches its text. */
  key(source: Dynamic, what: string): string {
    return this.typed(source, what, `a number, or text of up to ${MAX_KEY_LENGTH} characters,`, (value) => {
      if (typeof value === 'number') return String(value);
      return typeof value === 'string' && isStorable(value, MAX_KEY_LENGTH) ? value : undefined;
    });
  }

  /**
   * FEEL does not say what an evaluation cost. So each is tried on a small budget first, and one that needs more counts
   * towards the command's yielding: a loop around a costly expression would otherwise hold its host for minutes.
   */
  metered<Result extends { ok: true } | { ok: false; message: string }>(
    evaluate: (environment: Environment) => Result,
  ): Result {
    const budget = this.run.context.limits.expressionSteps ?? DEFAULT_BUDGET;
    this.environment.budget = Math.min(budget, CHEAP_BUDGET);
    const cheap = evaluate(this.environment);
    if (cheap.ok || budget <= CHEAP_BUDGET) return cheap;
    this.environment.budget = budget;
    const full = evaluate(this.environment);
    if (full.ok || full.message !== cheap.message) this.run.costlyEvaluations++;
    return full;
  }

  private evaluate(expression: Dynamic, what: string): Outcome {
    if (typeof expression === 'string') return { value: expression, warnings: [] };
    const evaluation = this.metered((environment) => expression.evaluate(environment));
    if (evaluation.ok) return evaluation;
    throw new Fault(
      'EXPRESSION_FAILED',
      `Could not evaluate ${what}, "=${abridge(expression.source, 200)}": ${evaluation.message.replace(/\.$/, '')}. ` +
        'Correct the variables and retry.',
    );
  }
}
