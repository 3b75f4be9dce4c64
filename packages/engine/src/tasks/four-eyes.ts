import { encloses, isContainer, type FlowNode, type Process } from '@millrace/bpmn';
import type { Reading } from '../run/reading.ts';
import { about, type Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { isIteration, lineage, openWaits, ROOT } from '../state/instance.ts';
import type { Mender, Who } from '../state/people.ts';
import { getOwn } from '../state/records.ts';
import type { TaskWait } from '../state/waits.ts';
import { groupsOfLastResort } from './assignment.ts';
import { hasCandidates, isExcluded } from './rights.ts';

const withContents = (node: FlowNode): FlowNode[] =>
  isContainer(node) ? [node, ...node.children.flatMap(withContents)] : [node];

const namedBy = ({ nodes }: Process, node: FlowNode): FlowNode[] =>
  (node.kind === 'userTask' ? (node.approval?.distinctFrom ?? []) : [])
    .flatMap((id) => nodes.get(id) ?? [])
    .flatMap(withContents);

const known = new WeakMap<FlowNode, Set<FlowNode>>();

/**
 * The steps whose performers may not do this task. A sub-process stands for all that is in it. It holds both ways, since
 * the named step may be done after the approval: on a parallel branch, or when it is asked for again.
 */
function stepsApartFrom(run: Reading, elementId: string): Set<FlowNode> {
  const { process } = run;
  const task = run.node(elementId);
  const names = (other: FlowNode): boolean =>
    other.kind === 'userTask' &&
    (other.approval?.distinctFrom ?? []).some((id) => encloses(process, run.node(id), task));
  const steps = known.get(task) ?? new Set([...namedBy(process, task), ...[...process.nodes.values()].filter(names)]);
  known.set(task, steps);
  return steps;
}

/**
 * An iteration that holds both steps is a case of its own. An approval that names itself means the other iterations of
 * its loop. Otherwise every visit to the named step counts.
 */
function whereItCounts(run: Reading, step: Activation, named: FlowNode): Activation {
  const isCase = (scope: Activation): boolean =>
    named.id === step.elementId
      ? scope.role === 'loop'
      : isIteration(run.state, scope) && encloses(run.process, run.node(scope.elementId), named);
  return lineage(run.state, step).find(isCase) ?? run.activation(ROOT);
}

function performersOf(run: Reading, step: Activation, named: FlowNode): string[] {
  if (named.kind !== 'startEvent' || named.parentId !== run.process.id) {
    return getOwn(whereItCounts(run, step, named).performers, named.id)?.ids ?? [];
  }
  const { starter } = run.state.identity;
  return [starter, starter?.for].flatMap((person) => person?.id ?? []);
}

/** Who may not do the task `elementId`, as seen from `step`. */
export const excludedFrom = (run: Reading, step: Activation, elementId: string = step.elementId): string[] => [
  ...new Set([...stepsApartFrom(run, elementId)].flatMap((named) => performersOf(run, step, named))),
];

/** Nobody gets round a bar by acting through a substitute, or through a key of their own making. */
export const isBarred = (barred: string[], by: Mender): boolean =>
  barred.some((id) => id === by.id || id === by.for?.id || id === by.madeBy);

/** Whoever is barred loses the task: a delegate to the delegator, anyone else to the candidates. */
export function restrict(run: Run, task: TaskWait, excluded: string[], by: Who): void {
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

/** Someone has just done a step. The tasks that are already open must bar them too. */
export function restrictOpenTasks(run: Run, elementId: string, by: Who): void {
  const done = run.node(elementId);
  for (const task of openWaits(run.state, 'task')) {
    if (!stepsApartFrom(run, task.elementId).has(done)) continue;
    const more = performersOf(run, run.activation(task.activation), done).filter((id) => !isExcluded(task, id));
    if (more.length > 0) restrict(run, task, [...(task.excluded ?? []), ...more], by);
  }
}
