import type { Mention } from './mention.ts';
import type { Scope } from './scope.ts';
import type { Step } from './steps.ts';

/** How a written value comes about, for working it out from sample data. */
export type Origin = { scope: Scope; path?: string[] } & (
  | { kind: 'expression' | 'firstItem'; source: string }
  | { kind: 'text'; text: string }
  | { kind: 'decision'; id: string }
);

/** A mention, as one step of a process uses it. */
export interface Use {
  mention: Mention;
  step: Step;
  /** Tells which variable of that name it is. */
  scope: Scope;
  /** It is not listed. It says only that this variable must keep the name that is written there. */
  isTie?: boolean;
  /** It is read once the step has its result, which may hold it. */
  isAfterWork?: boolean;
  origin?: Origin;
}
