import { encloses, isContainer, type FlowNode } from '@millrace/bpmn';
import { about, type Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { isIteration, lineage, openWaits, ROOT } from '../state/instance.ts';
import type { Who } from '../state/people.ts';
import { getOwn } from '../state/records.ts';
import type { TaskWait } from '../state/waits.ts';
import { groupsOfLastResort } from './assignment.ts';
import { hasCandidates, isExcluded } from './rights.ts';

const withContents = (node: FlowNode): FlowNode[] =>
  isContainer(node) ? [node, ...node.children.flatMap(withContents)] : [node];

/** The steps whose performers may not decide. A sub-process stands for all that is in it. */
function stepsNamedBy(run: Run, elementId: string): FlowNode[] {
  const node = run.node(elementId);
  const ids = node.kind === 'userTask' ? (node.approval?.distinctFrom ?? []) : [];
  return ids.flatMap((id) => withContents(run.node(id)));
}

/**
 * An iteration that holds both steps is a case of its own. An approval that names itself means the other iterations of
 * its loop. Otherwise every visit to the named step counts.
 */
function whereItCounts(run: Run, step: Activation, named: FlowNode): Activation {
  const isCase = (scope: Activation): boolean =>
    named.id === step.elementId
      ? scope.role === 'loop'
      : isIteration(run.state, scope) && encloses(run.process, run.node(scope.elementId), named);
  return lineage(run.state, step).find(isCase) ?? run.activation(ROOT);
}

function performersOf(run: Run, step: Activation, named: FlowNode): string[] {
  if (named.kind !== 'startEvent' || named.parentId !== run.process.id) {
    return getOwn(whereItCounts(run, step, named).performers, named.id)?.ids ?? [];
  }
  const { starter } = run.state.identity;
  return [starter, starter?.for].flatMap((person) => person?.id ?? []);
}

export const excludedFrom = (run: Run, step: Activation): string[] => [
  ...new Set(stepsNamedBy(run, step.elementId).flatMap((named) => performersOf(run, step, named))),
];

/** Whoever is barred loses the task: a delegate to the delegator, anyone else to the candidates. */
function restrict(run: Run, task: TaskWait, excluded: string[], by: Who): void {
  const after = { ...task, excluded };
  const { assignee, delegatedBy } = task;
  const losesIt = isExcluded(after, assignee) || isExcluded(after, delegatedBy?.id);
  const remaining = !losesIt ? assignee : isExcluded(after, delegatedBy?.id) ? undefined : delegatedBy?.id;
  const isForNoOne = remaining === undefined && !hasCandidates(after);
  const rescue = isForNoOne && { candidateGroups: groupsOfLastResort(run, run.activation(task.activation)) };
  run.emit({ type: 'TaskRestricted', ...about(task), excluded, ...rescue });
  if (!losesIt) return;
  const note = 'Whoever did a related step may not do this one too.';
  run.emit({
    type: 'TaskAssigned',
    ...about(task),
    how: 'released',
    by,
    ...(remaining !== undefined && { assignee: remaining }),
    note,
  });
}

/** Someone has just done a step. Of two steps that are open at once, it must not matter which is done first. */
export function restrictOpenTasks(run: Run, elementId: string, by: Who): void {
  const done = run.node(elementId);
  const namedByDone = stepsNamedBy(run, elementId);
  for (const task of openWaits(run.state, 'task')) {
    const areDistinct =
      namedByDone.includes(run.node(task.elementId)) || stepsNamedBy(run, task.elementId).includes(done);
    if (!areDistinct) continue;
    const more = performersOf(run, run.activation(task.activation), done).filter((id) => !isExcluded(task, id));
    if (more.length > 0) restrict(run, task, [...(task.excluded ?? []), ...more], by);
  }
}
