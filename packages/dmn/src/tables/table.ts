import type { Code, FeelType, Test, Value } from '@millrace/feel';

export interface Input {
  id: string | undefined;
  label: string;
  value: Code;
  type: FeelType;
  allowed: Test | undefined;
  /** Camunda 7's name for the value in this column's cells. */
  alias: string | undefined;
}

export interface Output {
  name: string;
  /** The allowed values, the most important first. */
  ranking: Test[] | undefined;
  fallback: Code | undefined;
}

export interface Rule {
  id: string | undefined;
  number: number;
  tests: Test[];
  outputs: Code[];
}

export interface Table {
  /** For messages. */
  place: string;
  hitPolicy: HitPolicy;
  aggregation: Aggregation | undefined;
  /** Whether a value outside a column's allowed values makes the result null. */
  enforcesValues: boolean;
  inputs: Input[];
  outputs: Output[];
  rules: Rule[];
}

/** A rule that matched, with its outputs. */
export interface Hit {
  rule: Rule;
  values: Value[];
}

export const HIT_POLICIES = ['UNIQUE', 'FIRST', 'PRIORITY', 'ANY', 'COLLECT', 'RULE ORDER', 'OUTPUT ORDER'] as const;
export const AGGREGATIONS = ['SUM', 'COUNT', 'MIN', 'MAX'] as const;
export type HitPolicy = (typeof HIT_POLICIES)[number];
export type Aggregation = (typeof AGGREGATIONS)[number];
