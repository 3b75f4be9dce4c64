import type { Run } from './run.ts';
import { type Context, entryOf, type Value } from './values/value.ts';

/** One link in the chain of names that an expression sees. */
export interface Scope {
  readonly parent: Scope | undefined;
  own(name: string, run: Run): Value | undefined;
}

/** A compiled expression. */
export type Code = (scope: Scope, run: Run) => Value;

const STEPS_PER_LINK = 0.125;

export function lookUp(scope: Scope, name: string, run: Run): Value | undefined {
  for (let link: Scope | undefined = scope; link; link = link.parent) {
    const value = link.own(name, run);
    if (value !== undefined) return value;
    run.spend(STEPS_PER_LINK);
  }
  return undefined;
}

/** The environment's variables. JSON is already a FEEL value, so nothing is converted or copied. */
export const VARIABLES: Scope = {
  parent: undefined,
  own: (name: string, run: Run): Value | undefined => run.environment.variable(name),
};

export class Binding implements Scope {
  constructor(
    readonly parent: Scope,
    private readonly name: string,
    private readonly value: Value,
  ) {}

  own(name: string): Value | undefined {
    return name === this.name ? this.value : undefined;
  }
}

export class ContextScope implements Scope {
  constructor(
    readonly parent: Scope,
    private readonly context: Context,
  ) {}

  own(name: string): Value | undefined {
    return entryOf(this.context, name);
  }
}
