import type { AdHocSubProcess } from '@millrace/bpmn';
import type { Json } from '@millrace/feel';
import { progressOf } from '../evolve/loops.ts';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { interruptScope } from '../run/closing.ts';
import { Evaluator } from '../run/expressions.ts';
import { enter } from '../run/lifecycle.ts';
import { at, type Run } from '../run/run.ts';
import { propagate } from '../run/variables.ts';
import type { Activation } from '../state/activation.ts';
import { partNames, readParts } from '../state/parts.ts';
import { settleScope, standsAlone } from './scope.ts';

export const canStart = (node: AdHocSubProcess, id: Json): id is string =>
  node.children.some((child) => child.id === id && standsAlone(child));

export function planActivations(run: Run, scope: Activation, pending: string[]): void {
  run.emit({ type: 'IterationsPlanned', ...at(scope), pending });
  run.settleLater(scope.id);
}

function finish(run: Run, scope: Activation, node: AdHocSubProcess): Progression {
  if (!node.output) return 'done';
  const { gathered = 0 } = progressOf(run.state, scope.id);
  const names = Array.from({ length: gathered }, (_, index) => partNames.result(scope.id, index));
  propagate(run, scope, { [node.output.collection]: readParts(run.state, names) });
  return 'done';
}

/** Runs the elements that an expression or an operator names, until its completion condition holds. */
export const adHocSubProcess: Behaviour<AdHocSubProcess> = {
  work(run, scope, node): Progression {
    const wanted = 'a list of ids of its elements that have no incoming flow';
    const ids =
      node.activeElements &&
      new Evaluator(run, scope).typed(node.activeElements, `the active elements of "${node.id}"`, wanted, (value) =>
        Array.isArray(value) && value.every((id) => canStart(node, id)) ? value : undefined,
      );
    planActivations(run, scope, ids ?? []);
    return 'waiting';
  },

  childLeaving(run, scope, node, child): void {
    if (!scope.progress || scope.progress.satisfied) return;
    const evaluator = new Evaluator(run, child);
    const isHandler = node.eventSubProcesses.some(({ id }) => id === child.elementId);
    const endsPath = !isHandler && run.node(child.elementId).outgoing.length === 0;
    const value =
      node.output && endsPath ? evaluator.value(node.output.element, `the output element of "${node.id}"`) : undefined;
    // Null, as from a variable that a later step will set, means "not yet".
    const satisfied =
      node.completionCondition &&
      evaluator.value(node.completionCondition, `the completion condition of "${node.id}"`) === true;
    if (value !== undefined)
      run.emit({ type: 'ResultGathered', ...at(scope), index: scope.progress.gathered ?? 0, value });
    if (satisfied) run.emit({ type: 'CompletionConditionMet', ...at(scope) });
  },

  settle(run, scope, node): Progression {
    const { progress } = scope;
    if (progress?.satisfied && node.cancelRemaining) interruptScope(run, scope);
    const isIdle = settleScope(run, scope) === 'done';
    if (!progress) return isIdle && scope.interrupted ? 'done' : 'waiting';
    if (progress.satisfied || scope.interrupted) return isIdle ? finish(run, scope, node) : 'waiting';

    const [next] = progress.pending ?? [];
    if (next === undefined) {
      return isIdle && !node.completionCondition && progress.started > 0 ? finish(run, scope, node) : 'waiting';
    }
    if (node.sequential && !isIdle) return 'waiting';
    enter(run, scope, run.node(next));
    if (!node.sequential) run.settleLater(scope.id);
    return 'waiting';
  },
};
