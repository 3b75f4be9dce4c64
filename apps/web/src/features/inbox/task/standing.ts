import type { Ending, TaskDetail } from '@millrace/api';
import { t } from '../messages.ts';
import { isMe, nameOf } from '../words.ts';

function endingInWords({ outcome, by, decision }: Ending): string {
  if (outcome === 'canceled') return t('wasCanceled');
  const who = by ? nameOf(by) : t('aProgram');
  return decision === null ? t('completedBy', { who }) : t('decidedBy', { who, decision });
}

/** Why this person cannot complete it, if they cannot. */
export function obstacleTo({ ending, can, assignee, delegatedBy }: TaskDetail): string | undefined {
  if (ending) return endingInWords(ending);
  if (can.complete) return undefined;
  if (!assignee) return t('notYoursToDecide');
  return t(isMe(delegatedBy?.username) ? 'delegatedTo' : 'claimedBy', { name: assignee.name });
}
