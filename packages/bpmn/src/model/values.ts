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

/** `millrace:timeouts`. The two that start with `schedule` are final; the others end one attempt. */
export interface Timeouts {
  scheduleToStartMs?: number;
  startToCloseMs?: number;
  scheduleToCloseMs?: number;
  heartbeatMs?: number;
}

export type EffectRole = 'compensable' | 'pivot' | 'retryable';

/** `millrace:effect`. */
export interface EffectDefinition {
  /** As written. `effectRoleOf` fills in the default. */
  role?: EffectRole;
  statusJobType?: Dynamic;
  /** How long the receiver remembers an operation key. */
  keyRetentionMs?: number;
}

/** `millrace:update`. */
export interface UpdateDefinition {
  validate?: Expression;
  result?: Expression;
}

export interface JobDefinition {
  type: Dynamic;
  headers: Record<string, string>;
  retry: RetryPolicy;
  timeouts: Timeouts;
  effect?: EffectDefinition;
  /** Higher goes first. */
  priority?: number | Expression;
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

/** `millrace:searchAttribute`. */
export interface SearchAttribute {
  name: string;
  value: Expression;
}
