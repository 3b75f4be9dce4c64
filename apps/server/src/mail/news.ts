import type { Event, Identity } from '@millrace/engine';
import { waitKey } from '../storage/keys.ts';

/** Something that people may have to be told. It holds no data of the case: that is read when the mail is written. */
export interface News {
  kind: 'created' | 'parked' | 'stillParked';
  /** Of the task, the incident or the request. */
  key: string;
}

export function newsIn(event: Event, instanceKey: string, _identity: Identity): News | undefined {
  if (!('serial' in event) || event.serial === undefined) return undefined;
  const key = waitKey(instanceKey, event.serial);
  if (event.type === 'TaskCreated') return { kind: 'created', key };
  if (event.type === 'IncidentRaised') return { kind: 'parked', key };
  return event.type === 'OwnerNotified' && event.reason === 'reminder' ? { kind: 'stillParked', key } : undefined;
}
