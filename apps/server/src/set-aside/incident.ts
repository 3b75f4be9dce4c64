import type { IncidentWait } from '@millrace/engine';
import { statement, type Sql } from '../database/sql.ts';
import { Insert } from '../database/table.ts';
import { groupTag } from '../inbox/audience.ts';
import { causeOf } from '../incidents/cause.ts';
import { decode, encode } from '../storage/codec.ts';
import { lastKeyOf, splitKey } from '../storage/keys.ts';

// An instance that is set aside has an incident, so that every list, filter and alert of what is parked has it. No event
// is behind that incident, since neither the engine nor the history may be in a state to take one. It has the last
// serial, which the engine never gives out.

export const SET_ASIDE = 'SET_ASIDE';

export const setAsideKeyOf = lastKeyOf;

export const isSetAsideKey = (key: string): boolean => key === setAsideKeyOf(key);

/** An instance, as far as it is known without its state. */
export interface Subject {
  key: string;
  namespaceId: number;
  workflowId: string;
  processId: string;
}

const ADD = new Insert(
  'incident',
  {
    key: 'bigint',
    namespace_id: 'integer',
    element_id: 'text',
    created_at: 'timestamptz',
    process_id: 'text',
    code: 'text',
    cause: 'text',
    owner: 'text',
    owner_tag: 'text',
    message: 'bytea',
  },
  'ON CONFLICT (key, partition) DO NOTHING',
);

const READ = statement<{ element_id: string; created_at: Date; owner: string; message: Buffer }>(
  'SELECT element_id, created_at, owner, message FROM incident WHERE partition = $1 AND key = $2',
);

type Facts = Pick<IncidentWait, 'elementId' | 'since' | 'owner' | 'message'>;

/** Like the incident of a limit, it is the whole instance's, and can only be retried. */
const incidentOf = (instanceKey: string, facts: Facts): IncidentWait => ({
  kind: 'incident',
  serial: splitKey(setAsideKeyOf(instanceKey)).serial,
  activation: 0,
  code: SET_ASIDE,
  retry: { stage: 'limit' },
  ...facts,
});

export function raiseSetAside(sql: Sql, subject: Subject, facts: Omit<Facts, 'elementId'>): Promise<void> {
  const { key, namespaceId, workflowId, processId } = subject;
  const { since, owner, message } = facts;
  const row = {
    key: setAsideKeyOf(key),
    namespace_id: namespaceId,
    element_id: processId,
    created_at: since,
    process_id: processId,
    code: SET_ASIDE,
    cause: causeOf(processId, workflowId, incidentOf(key, { ...facts, elementId: processId })),
    owner,
    owner_tag: groupTag(owner),
    message: encode('value', message),
  };
  return ADD.run(sql, splitKey(key).partition, [row]);
}

export async function readSetAside(sql: Sql, instanceKey: string): Promise<IncidentWait | undefined> {
  const [row] = await sql.run(READ, splitKey(instanceKey).partition, setAsideKeyOf(instanceKey));
  if (!row) return undefined;
  const { element_id: elementId, created_at: since, owner, message } = row;
  return incidentOf(instanceKey, { elementId, since: since.getTime(), owner, message: decode('value', message) });
}
