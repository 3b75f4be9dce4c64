export type { Decision, DecisionEvaluation, EvaluatedDecision } from './decision.ts';
