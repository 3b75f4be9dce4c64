import { FACTS_NAME } from '@millrace/bpmn';
import type { JsonObject } from '@millrace/feel';
import { reviewGrants } from '../approvals/review.ts';
import type { Event } from '../events.ts';
import { about, type Run } from '../run/run.ts';
import { concernsPeople } from '../run/traits.ts';
import { openWaits } from '../state/instance.ts';
import { partNames, readPart } from '../state/parts.ts';
import type { TaskWait } from '../state/waits.ts';
import { changesBetween, evidenceOf, variableIn } from './evidence.ts';
import { mapEvidenceAgain, mayHaveChanged } from './mapped-evidence.ts';
import { isSameLabel, labelCase, labelOfTask, sourcesOf } from './labels.ts';

// Variables change only through events, so looking at a command's events covers every path by which they can.

export function namesChangedBy(events: Event[]): Set<string> {
  return new Set(
    events.flatMap((event) => {
      if (event.type === 'TaskCompleted' || event.type === 'IncidentResolved') return [FACTS_NAME];
      return event.type === 'VariablesSet' ? Object.keys(event.variables) : [];
    }),
  );
}

/**
 * Raises an approval's revision if its evidence has changed. With `anyway` it rises even so, as it must when the
 * instance moves to another version of its process: the same values may then lead elsewhere.
 */
export function revise(run: Run, task: TaskWait, { anyway = false } = {}): void {
  const before = task.approval ? (readPart(run.state, partNames.evidence(task.serial)) as JsonObject) : {};
  const changes = changesBetween(before, evidenceOf(run.state, task));
  if (anyway || changes.length > 0)
    run.emit({ type: 'TaskRevised', ...about(task), revision: task.revision + 1, changes });
}

function reviewTask(run: Run, task: TaskWait, changed: Set<string>, isCaseRelabeled: boolean): void {
  const node = run.node(task.elementId);
  if (node.kind !== 'userTask') return;
  const mapped = mapEvidenceAgain(run, run.activation(task.activation), node, changed);
  const names = mapped.length > 0 ? new Set([...changed, ...mapped]) : changed;
  if (task.approval?.evidence.some((path) => names.has(variableIn(path)) || names.has(path))) revise(run, task);
  if (!isCaseRelabeled && !mayHaveChanged(sourcesOf(node.label), names)) return;
  const label = labelOfTask(run, run.activation(task.activation), node);
  if (!isSameLabel(label, task)) run.emit({ type: 'TaskRelabeled', ...about(task), ...label });
}

/** At the end of a command: brings what people see in line with the variables. */
export function reviewTasks(run: Run): void {
  const { process, state, events } = run;
  if (!concernsPeople(process) || state.status !== 'running') return;
  const names = namesChangedBy(events);
  reviewGrants(run, names);
  if (events[0]?.type === 'InstanceStarted' || mayHaveChanged(sourcesOf(process.root.label), names)) labelCase(run);
  const isCaseRelabeled = events.some(({ type }) => type === 'CaseLabeled');
  if (names.size === 0 && !isCaseRelabeled) return;
  for (const task of openWaits(state, 'task')) reviewTask(run, task, names, isCaseRelabeled);
}
