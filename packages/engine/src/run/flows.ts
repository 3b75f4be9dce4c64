import type { FlowNode, SequenceFlow } from '@millrace/bpmn';
import type { TestedCondition } from '../events.ts';
import type { Activation } from '../state/activation.ts';
import { getOwn } from '../state/records.ts';
import { Evaluator } from './expressions.ts';
import { Fault } from './incidents.ts';
import { at, type Run } from './run.ts';

export const hasToken = (scope: Activation, flow: SequenceFlow): boolean => getOwn(scope.tokens, flow.id) !== undefined;

/** The `first` flow whose condition holds, or `all` of them, or else the default. Each test goes in the history. */
export function chooseFlows(run: Run, activation: Activation, node: FlowNode, take: 'first' | 'all'): SequenceFlow[] {
  if (node.outgoing.length === 0 || (node.outgoing.length === 1 && !node.outgoing[0]?.condition)) return node.outgoing;
  const evaluator = new Evaluator(run, activation);
  const conditions: TestedCondition[] = [];
  const chosen: SequenceFlow[] = [];
  for (const flow of node.outgoing) {
    if (flow.isDefault) continue;
    const result = !flow.condition || evaluator.boolean(flow.condition, `the condition of flow "${flow.id}"`);
    if (flow.condition) conditions.push({ flowId: flow.id, condition: flow.condition.source, result });
    if (result) chosen.push(flow);
    if (result && take === 'first') break;
  }
  if (conditions.length > 0) run.emit({ type: 'ConditionsTested', ...at(activation), conditions });

  // Beside an activity's plain flows, its default flow stands in for the conditional ones alone.
  const isGateway = node.kind === 'exclusiveGateway' || node.kind === 'inclusiveGateway';
  const matched = isGateway ? chosen.length > 0 : chosen.some((flow) => flow.condition);
  if (!matched) chosen.push(...node.outgoing.filter((flow) => flow.isDefault));
  if (chosen.length > 0) return chosen;
  throw new Fault(
    'NO_FLOW_MATCHED',
    `No condition on the flows out of "${node.id}" is true. Correct the variables and retry, or add a default flow.`,
  );
}

export function takeFlow(run: Run, scope: number, flow: SequenceFlow, grants?: number[]): void {
  run.emit({ type: 'FlowTaken', scope, elementId: flow.id, ...(grants && grants.length > 0 && { grants }) });
  run.agenda.push({ kind: 'arrive', activation: scope, flowId: flow.id });
}
