import type { Json } from './values/json.ts';

export interface Environment {
  /** Looks a variable up when it is first needed; `undefined` means that there is none. What it throws passes through. */
  variable(name: string): Json | undefined;
  /** Epoch milliseconds, for `now()` and `today()`, which answer in UTC. */
  now: number;
  /** Steps that the evaluation may take. The default, 1,000,000, is worth about 100 ms. */
  budget?: number;
  /** The only source of randomness: the same seed gives the same `random number()` and `uuid()`. */
  seed?: string;
}

export const DEFAULT_BUDGET = 1_000_000;
const CHARACTERS_PER_STEP = 16;
const MAX_DEPTH = 3000;
const MAX_WARNINGS = 20;
const MAX_WARNING_LENGTH = 500;

/** Ends a whole evaluation, where an ordinary error only makes one value null. */
export class Abort extends Error {}

/** One evaluation: what it may still spend, and what it has to report. */
export class Run {
  readonly warnings: string[] = [];
  /** How many random values have been drawn. */
  draws = 0;
  private stepsLeft: number;
  private depth = 0;

  constructor(readonly environment: Environment) {
    this.stepsLeft = environment.budget ?? DEFAULT_BUDGET;
  }

  /** Call before the work, so that nothing large is ever built. */
  spend(steps: number): void {
    this.stepsLeft -= steps;
    if (this.stepsLeft >= 0) return;
    throw new Abort(
      `The evaluation used up its budget of ${this.environment.budget ?? DEFAULT_BUDGET} steps. ` +
        'Work on less data, or move the work to a job.',
    );
  }

  spendOnText(length: number): void {
    this.spend(length / CHARACTERS_PER_STEP);
  }

  /** Reserves levels of the stack. An abort ends the run, so it needs no `leave`. */
  enter(levels: number): void {
    this.depth += levels;
    if (this.depth <= MAX_DEPTH) return;
    throw new Abort('The evaluation nests calls or values too deeply. End the recursion sooner, or use a for loop.');
  }

  leave(levels: number): void {
    this.depth -= levels;
  }

  /** Records why a value is null, and is that null. */
  warn(message: string): null {
    this.spend(3);
    if (this.warnings.length >= MAX_WARNINGS) return null;
    const warning = message.length > MAX_WARNING_LENGTH ? `${message.slice(0, MAX_WARNING_LENGTH)}…` : message;
    if (!this.warnings.includes(warning)) this.warnings.push(warning);
    return null;
  }
}
