import type { Lapse } from './waits.ts';

// A grant is an approval that has been decided, and may yet be acted on. Its number is the serial of its task. Tokens
// and activations carry the numbers of the grants that let them get where they are.

/** A piece of evidence, and the scope that holds it. */
export interface Watch {
  scope: number;
  path: string;
}

/** Where to ask again: the approval, or the loop or sub-process around it, with the grants that it was entered with. */
export interface Anchor {
  scope: number;
  elementId: string;
  grants: number[];
}

/** A token of another branch, which a join has taken together with the grant's own. */
export interface JoinedToken {
  /** The join's activation. */
  join: number;
  flowId: string;
  grants: number[];
}

export interface Use {
  /** The activation that carries the grant: the step that acts, or a loop or sub-process around it. */
  carrier: number;
  /** Present while one job alone has acted, which may yet turn out to have done nothing. */
  job?: { serial: number; attempt: number };
}

export interface Grant {
  id: number;
  elementId: string;
  expiresAt?: number;
  /** Their values at the time of the decision are in a part. */
  watched: Watch[];
  /** The evidence has changed since. */
  outdated?: true;
  /** Absent once it cannot be asked for again. */
  anchor?: Anchor;
  joined: JoinedToken[];
  /** The events that have been waited for since the decision. */
  passed: string[];
  /** Those that were waited for after the decision that this one replaces. They will not happen a second time. */
  toSkip: string[];
  uses: Use[];
  /** A step has acted on it, and has ended. */
  spent?: true;
}

export interface AskedAgain {
  reason: Lapse;
  passed: string[];
}
