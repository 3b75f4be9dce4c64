import type { Expression } from '@millrace/feel';

/** An attribute that is either plain text or, when it starts with `=`, a FEEL expression. */
export type Dynamic = string | Expression;

/** One input or output mapping. A source without `=` is a constant string. */
export interface Mapping {
  source: Dynamic;
  /** The target split at its dots: `order.total` is `['order', 'total']`. Never empty. */
  target: [string, ...string[]];
}

/** `millrace:retry`, with its defaults filled in. */
export interface RetryPolicy {
  initialIntervalMs: number;
  coefficient: number;
  maxIntervalMs: number;
  /** Counts the first attempt. An expression comes from `zeebe:taskDefinition`'s `retries`. */
  maxAttempts: number | Expression;
  jitter: 'full' | 'none';
  nonRetryable: string[];
}

export interface JobDefinition {
  type: Dynamic;
  headers: Record<string, string>;
  retry: RetryPolicy;
}

/** Which version of a called process or decision to use. */
export type Binding = { kind: 'latest' } | { kind: 'deployment' } | { kind: 'versionTag'; tag: string };

/** Gathers a value from each iteration, or from each path of an ad-hoc sub-process, into a list. */
export interface Gathering {
  /** The variable that receives the list. */
  collection: string;
  element: Expression;
  /** The variable that `element` reads, if it is only a name or a path. Each iteration gets its own. */
  localName?: string;
}
