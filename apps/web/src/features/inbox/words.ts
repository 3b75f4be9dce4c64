import type { InboxItem, Who } from '@millrace/api';
import { operationTitle } from '../../shared/operations/titles.ts';
import { currentSession } from '../../shared/session/session.ts';
import { t } from './messages.ts';

export const PRIORITIES = { urgent: 90, high: 70, normal: 50, low: 25 } as const;
export type PriorityLevel = keyof typeof PRIORITIES;

export function levelOf(priority: number): PriorityLevel {
  if (priority >= PRIORITIES.urgent) return 'urgent';
  if (priority >= PRIORITIES.high) return 'high';
  return priority <= PRIORITIES.low ? 'low' : 'normal';
}

export function titleOf({ title, processName, workflowId, operation }: InboxItem): string {
  if (operation) return operationTitle(operation.type, operation.total);
  return title || t('untitled', { process: processName, id: workflowId });
}

export const isMe = (username: string | undefined): boolean => username === currentSession().username;

export function nameOf(who: Who): string {
  const name = isMe(who.id) ? t('you') : who.name;
  return who.for ? t('actingFor', { name, other: who.for.name }) : name;
}
