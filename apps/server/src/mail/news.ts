import type { Event, Identity, InstanceState, Who } from '@millrace/engine';
import { waitKey } from '../storage/keys.ts';

/** Each kind of news, and where a digest lists it. */
const SECTION_BY_KIND = {
  proposed: 'operations',
  parked: 'parked',
  stillParked: 'parked',
  due: 'due',
  followUp: 'due',
  created: 'tasks',
  reassigned: 'tasks',
  delegated: 'tasks',
  released: 'tasks',
  ended: 'requests',
} as const;

export type NewsKind = keyof typeof SECTION_BY_KIND;
export type Section = (typeof SECTION_BY_KIND)[NewsKind];
export const SECTIONS: readonly Section[] = ['operations', 'parked', 'due', 'tasks', 'requests'];

/** Something that people may have to be told. It holds no data of the case: that is read when the mail is written. */
export interface News {
  kind: NewsKind;
  /** Of the task, the incident or the request; or the id of the bulk operation. */
  key: string;
  /** The number of its event. */
  position: number;
  /** Whom the task went to. Absent if it went to its candidates. */
  assignee?: string;
  /** Who handed it over. They need not be told. */
  by?: Pick<Who, 'id' | 'name'>;
}

export const sectionOf = ({ kind }: News): Section => SECTION_BY_KIND[kind];

/** `serial` is that of the task or incident, and 0 for the instance. */
type Finding = Omit<News, 'key' | 'position'> & { serial: number };

function findingIn(event: Event, { starter, caller }: Identity): Finding | undefined {
  if (event.type === 'TaskCreated') return { kind: 'created', serial: event.serial, assignee: event.assignee };
  // The four-eyes rule left it with nobody, so it has gone to its owners.
  if (event.type === 'TaskRestricted' && event.candidateGroups) return { kind: 'created', serial: event.serial };
  if (event.type === 'TaskFellDue') return { kind: event.date, serial: event.serial };
  if (event.type === 'IncidentRaised') return { kind: 'parked', serial: event.serial };
  if (event.type === 'TaskAssigned' && event.how !== 'claimed') {
    const { how, serial, assignee, by } = event;
    return { kind: how, serial, assignee, by: { id: by.id, name: by.name } };
  }
  if (event.type === 'OwnerNotified' && event.reason === 'reminder' && event.serial !== undefined) {
    return { kind: 'stillParked', serial: event.serial };
  }
  const isRequestOver =
    event.type === 'InstanceEnded' && event.status !== 'continued' && !event.byReset && starter && !caller;
  return isRequestOver ? { kind: 'ended', serial: 0 } : undefined;
}

/** The tasks and incidents that a reset has opened again. Links in earlier mails lead to the old run's. */
export function newsOfReset({ waits }: InstanceState, position: number, instanceKey: string): News[] {
  return Object.values(waits).flatMap((wait): News[] => {
    const place = { key: waitKey(instanceKey, wait.serial), position };
    if (wait.kind === 'task') return [{ ...place, kind: 'created', assignee: wait.assignee }];
    return wait.kind === 'incident' ? [{ ...place, kind: 'parked' }] : [];
  });
}

export function newsIn(event: Event, position: number, instanceKey: string, identity: Identity): News | undefined {
  const finding = findingIn(event, identity);
  if (!finding) return undefined;
  const { serial, ...news } = finding;
  return { ...news, key: waitKey(instanceKey, serial), position };
}
