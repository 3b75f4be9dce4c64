import type { DecisionTask } from '@millrace/bpmn';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { Evaluator } from '../run/expressions.ts';
import { Fault } from '../run/incidents.ts';
import { at } from '../run/run.ts';
import { acceptResult } from '../run/variables.ts';
import { notDeployed } from './binding.ts';

export const decisionTask: Behaviour<DecisionTask> = {
  work(run, activation, node): Progression {
    const evaluator = new Evaluator(run, activation);
    const id = evaluator.name(node.decisionId, `the decision id of "${node.id}"`);
    const { deploymentKey } = run.state.identity.definition;
    const found = run.context.findDecision({ id, binding: node.binding, deploymentKey });
    if (!found) throw notDeployed(node.id, 'decision', id, node.binding);

    const read = evaluator.noteReads();
    const evaluation = evaluator.metered((environment) => found.decision.evaluate(environment));
    const record = { decisionId: id, version: found.version, trace: evaluation.trace, read: [...read] };
    run.emit({ type: 'DecisionEvaluated', ...at(activation), ...record });
    if (!evaluation.ok) {
      const cause = evaluation.message.replace(/\.$/, '');
      throw new Fault(
        'DECISION_FAILED',
        `Decision "${evaluation.decisionId}" failed: ${cause}. Correct it or the variables, and retry.`,
      );
    }
    acceptResult(run, activation, { [node.resultVariable]: evaluation.result });
    return 'done';
  },
};
