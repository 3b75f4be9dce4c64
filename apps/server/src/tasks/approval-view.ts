import type { EvidenceChange, TaskDetail } from '@millrace/api';
import { changesBetween } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import type { Sql } from '../database/sql.ts';
import { wholeHistory } from '../instances/history.ts';
import type { InstanceCopy } from '../instances/instance-copy.ts';
import { toRfc3339 } from '../time/clock.ts';
import type { TaskData } from './task-forms.ts';

const MAX_CHANGES = 200;

/** For a task that is asked for again, they begin with those since the last decision, as revision 1. */
async function changesOf(sql: Sql, copy: InstanceCopy, { task, isInLoop }: TaskData): Promise<EvidenceChange[]> {
  // In a loop, the last decision may have been that of another iteration, which is someone else's to see.
  const looksBack = task.approval?.askedAgain !== undefined && !isInLoop;
  if (task.revision === 1 && !looksBack) return [];
  const changes: EvidenceChange[] = [];
  let decidedOn: JsonObject | undefined;
  for await (const { at, event } of wholeHistory(sql, copy)) {
    if (looksBack && event.type === 'TaskCompleted' && event.elementId === task.elementId) decidedOn = event.evidence;
    if ((event.type !== 'TaskCreated' && event.type !== 'TaskRevised') || event.serial !== task.serial) continue;
    const own =
      event.type === 'TaskRevised' ? event.changes : decidedOn && changesBetween(decidedOn, event.evidence ?? {});
    for (const change of own ?? []) changes.push({ ...change, revision: event.revision, at: toRfc3339(at) });
  }
  return changes.slice(-MAX_CHANGES);
}

export async function approvalOf(sql: Sql, copy: InstanceCopy, data: TaskData): Promise<TaskDetail['approval']> {
  const { approval } = data.task;
  if (!approval) return null;
  return {
    evidence: Object.entries(data.evidence).map(([name, value]) => ({ name, value })),
    changes: await changesOf(sql, copy, data),
    expiresAfterMs: approval.expiresAfterMs ?? null,
    askedAgain: approval.askedAgain ?? null,
  };
}
