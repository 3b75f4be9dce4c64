import type { IncidentWait } from '@millrace/engine';
import { digestOf } from '../storage/hashes.ts';
import { patternOf } from './message-pattern.ts';

/** The same for incidents at one step of a process, in any version, that went wrong in the same way. */
export function causeOf(processId: string, workflowId: string, incident: IncidentWait): string {
  const { elementId, code, errorType = '', message } = incident;
  return digestOf(processId, elementId, code, errorType, patternOf(message, workflowId)).toString('hex', 0, 8);
}
