import { FACTS_NAME } from '@millrace/bpmn';
import { compile, FeelSyntaxError, type Expression, type Json } from '@millrace/feel';
import type { Rejection } from './commands/rejection.ts';
import type { Context } from './run/context.ts';
import { factsAt } from './state/facts.ts';
import { activationOf, ROOT, type InstanceState } from './state/instance.ts';
import { activeElements, isParked } from './state/summary.ts';
import { lookUp } from './state/variables.ts';

const invalid = (code: string, message: string): { rejection: Rejection } => ({
  rejection: { kind: 'invalid', code, message },
});

function factsOf(state: InstanceState): Json {
  const { workflowId, run } = state.identity;
  return { id: workflowId, run, status: state.status, active: activeElements(state), parked: isParked(state) };
}

/** Evaluates FEEL over the root variables and, unless a variable has that name, `workflow`. It changes nothing. */
export function query(
  state: InstanceState,
  source: string,
  { now, limits }: Pick<Context, 'now' | 'limits'>,
): { result: Json; warnings: string[] } | { rejection: Rejection } {
  let expression: Expression;
  try {
    expression = compile(source.replace(/^\s*=/, ''));
  } catch (error) {
    if (!(error instanceof FeelSyntaxError)) throw error;
    return invalid('INVALID_EXPRESSION', `The expression is not valid FEEL. ${error.message}`);
  }
  const variable = (name: string): Json | undefined => {
    if (name === FACTS_NAME) return factsAt(state, activationOf(state, ROOT));
    const value = lookUp(state, activationOf(state, ROOT), name);
    return value === undefined && name === 'workflow' ? factsOf(state) : value;
  };
  const evaluation = expression.evaluate({ variable, now, budget: limits.expressionSteps });
  if (!evaluation.ok)
    return invalid('EXPRESSION_FAILED', `The expression could not be evaluated: ${evaluation.message}`);
  return { result: evaluation.value, warnings: evaluation.warnings };
}
