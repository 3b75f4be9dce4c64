import type { Process } from '@millrace/bpmn';
import { readingsOf } from '@millrace/feel';
import { formOf } from '../elements/user-task.ts';
import { armDeadline } from '../jobs/deadlines.ts';
import { definitionOf, findDefinition } from '../jobs/definition.ts';
import { about, type Run } from '../run/run.ts';
import { timersOf } from '../run/timers.ts';
import { isEmpty, must } from '../state/records.ts';
import type { JobWait, TaskWait } from '../state/waits.ts';
import { excludedFrom, restrict } from '../tasks/four-eyes.ts';
import { isSameLabel, labelOfTask } from '../tasks/labels.ts';
import { mapEvidenceAgain } from '../tasks/mapped-evidence.ts';
import { revise } from '../tasks/review.ts';
import { isExcluded } from '../tasks/rights.ts';

// Open jobs and tasks, once the instance is on its new version.

const MILLRACE = { id: 'millrace', name: 'Millrace' };

/** It keeps its holder, candidates and dates. What it shows, what it is decided on and whom it bars are the new version's. */
export function moveTask(run: Run, task: TaskWait): void {
  const [node, step] = [run.node(task.elementId), run.activation(task.activation)];
  if (node.kind !== 'userTask') throw new Error(`Invariant broken: "${node.id}" has a task but is no user task`);
  const form = formOf(run, node);
  const { evidence, expiresAfterMs } = node.approval ?? {};
  const askedAgain = task.approval?.askedAgain;
  const approval = evidence && {
    evidence,
    ...(expiresAfterMs !== undefined && { expiresAfterMs }),
    ...(askedAgain && { askedAgain }),
  };
  run.emit({
    type: 'TaskMoved',
    ...about(task),
    name: node.name ?? node.id,
    ...(!isEmpty(node.headers) && { headers: node.headers }),
    ...(form && { form }),
    ...(approval && { approval }),
  });
  const readings = node.inputs.flatMap(({ source }) => (typeof source === 'string' ? [] : readingsOf(source)));
  mapEvidenceAgain(run, step, node, new Set(readings.map(({ path }) => path[0])));
  revise(run, task, { anyway: true });
  const barred = excludedFrom(run, step).filter((id) => !isExcluded(task, id));
  if (barred.length > 0) restrict(run, task, [...(task.excluded ?? []), ...barred], MILLRACE);
  const label = labelOfTask(run, step, node);
  if (!isSameLabel(label, task)) run.emit({ type: 'TaskRelabeled', ...about(task), ...label });
}

export const hasDeadline = (process: Process, job: JobWait): boolean =>
  findDefinition(must(process.nodes.get(job.elementId), 'element of a job'), job)?.timeouts.scheduleToCloseMs !==
  undefined;

/** Its time-outs run on, but for those that the new version has dropped. A new overall one counts from now. */
export function moveJob(run: Run, job: JobWait, hadDeadline: boolean): void {
  const { timeouts } = definitionOf(run, job);
  for (const timer of timersOf(run, job)) {
    const { purpose } = timer;
    const isTimeOut = purpose === 'scheduleToStart' || purpose === 'startToClose' || purpose === 'scheduleToClose';
    if (isTimeOut && !timeouts[`${purpose}Ms`]) run.emit({ type: 'TimerCanceled', ...about(timer) });
  }
  if (!hadDeadline && !job.final && job.asksAbout === undefined) armDeadline(run, job, 'scheduleToClose');
}
