import type { CallActivity } from '@millrace/bpmn';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { Evaluator } from '../run/expressions.ts';
import { abridge, Fault } from '../run/incidents.ts';
import { operationKeyOf } from '../run/operation-key.ts';
import { lineage } from '../state/instance.ts';
import { valuesOf, visibleVariables } from '../state/variables.ts';
import { notDeployed } from './binding.ts';

export const callActivity: Behaviour<CallActivity> = {
  work(run, activation, node): Progression {
    const { state, context } = run;
    const { definition: own, caller } = state.identity;
    if ((caller?.depth ?? 0) >= context.limits.callDepth) {
      throw new Fault(
        'LIMIT_REACHED',
        `"${node.id}" would pass the limit of ${context.limits.callDepth} nested calls. ` +
          'Look for a process that calls itself without end.',
      );
    }
    const id = new Evaluator(run, activation).name(node.processId, `the called process of "${node.id}"`);
    const workflowId = `${abridge(id, 200)}-${operationKeyOf(state, activation)}`;
    const definition = context.findProcess({ id, binding: node.binding, deploymentKey: own.deploymentKey }, workflowId);
    if (!definition) throw notDeployed(node.id, 'process', id, node.binding);

    const compensates = caller?.wantsChangesOnly ?? lineage(state, activation).some(({ role }) => role === 'snapshot');
    run.emit({
      type: 'ChildStarted',
      ...run.newWait(activation),
      workflowId,
      definition,
      variables: node.propagateAllParentVariables
        ? visibleVariables(state, activation.id)
        : valuesOf(state, activation),
      ...(activation.undoneCalls && { undoneCalls: activation.undoneCalls }),
      ...(compensates && { wantsChangesOnly: true }),
    });
    return 'waiting';
  },
};
