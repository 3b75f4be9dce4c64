import { statement, type Sql } from '../database/sql.ts';
import { deleteByKeys } from '../database/table.ts';
import { BatchDeltas } from '../figures/deltas.ts';
import { splitKey } from '../storage/keys.ts';
import { must } from '../support/collections.ts';
import { freeWaits, holdWaits } from './held-waits.ts';
import { raiseSetAside, readSetAside, setAsideKeyOf, type Subject } from './incident.ts';

// Setting an instance aside, and taking it back. For both, it must be locked. Neither reads its state.

/** An instance has been set aside, or taken back. */
export interface Move extends Subject {
  /** Absent if its incident had been lost. */
  owner?: string;
}

interface Marked extends Subject {
  definition: string;
}

const HAS_OWN_INCIDENT = statement<object>(
  'SELECT FROM incident WHERE partition = $1 AND key >= $2 AND key < $3 LIMIT 1',
);

const MARK = statement<Marked>(`
  UPDATE instance SET set_aside = $3, parked = $4 WHERE partition = $1 AND key = $2
  RETURNING key, namespace_id AS "namespaceId", workflow_id AS "workflowId", workflow_type AS "processId",
    definition_key AS definition`);

const DELETE_INCIDENTS = deleteByKeys('incident');

/** It counts as parked while it is set aside, unless it does so already. */
async function mark(sql: Sql, key: string, isSetAside: boolean): Promise<Subject> {
  const { partition } = splitKey(key);
  const isParked = (await sql.run(HAS_OWN_INCIDENT, partition, key, setAsideKeyOf(key))).length > 0;
  const [row] = await sql.run(MARK, partition, key, isSetAside, isSetAside || isParked);
  const { definition, ...subject } = must(row, `instance ${key}`);
  const count = isParked ? 0 : isSetAside ? 1 : -1;
  const deltas = new BatchDeltas();
  deltas.adjust(subject.namespaceId, { definition, measure: 'parked', subject: '', count, total: 0 });
  await Promise.all(deltas.store(sql, partition));
  return subject;
}

export async function moveAside(sql: Sql, key: string, now: number, owner: string, message: string): Promise<Move> {
  const subject = await mark(sql, key, true);
  await raiseSetAside(sql, subject, { since: now, owner, message });
  await holdWaits(sql, key, now);
  return { ...subject, owner };
}

export async function moveBack(sql: Sql, key: string): Promise<Move> {
  const owner = (await readSetAside(sql, key))?.owner;
  await sql.run(DELETE_INCIDENTS, splitKey(key).partition, [setAsideKeyOf(key)]);
  await freeWaits(sql, key);
  return { ...(await mark(sql, key, false)), owner };
}
