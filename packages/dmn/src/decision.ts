import type { Environment, Json, JsonObject } from '@millrace/feel';

/** Whatever a DMN file offers for evaluation. */
export interface Decision {
  id: string;
  name: string;
  kind: 'decision' | 'service' | 'knowledgeModel';
  versionTag?: string;
  evaluate(environment: Environment): DecisionEvaluation;
}

export type DecisionEvaluation = ({ ok: true; result: Json } | { ok: false; message: string; decisionId: string }) & {
  /** Each decision that was evaluated, those that were required first. */
  trace: EvaluatedDecision[];
  warnings: string[];
};

/** Plain JSON, for the history. */
export interface EvaluatedDecision {
  decisionId: string;
  name: string;
  inputs: { id?: string; label: string; value: Json }[];
  /** `number` counts the table's rules from 1. */
  matchedRules: { id?: string; number: number; outputs: JsonObject }[];
  result: Json;
  /** Why values were null. Absent if there is nothing to say. */
  warnings?: string[];
}
