import { evolve, fold, type DefinitionRef, type Identity, type InstanceState, type Status } from '@millrace/engine';
import { statement, type Sql } from '../database/sql.ts';
import { must } from '../support/collections.ts';
import type { InstanceRef } from './derived-rows.ts';
import { decodeEntry, historyRows } from './history.ts';
import type { InstanceCopy } from './instance-copy.ts';
import { LoggedRows } from './logged-rows.ts';

type Located = InstanceRef & { partition: number };

/** All that follows from a history. */
export interface Whole {
  state: InstanceState;
  logged: LoggedRows;
  bytes: number;
}

export interface Flawed {
  flaw: string;
  /** The last event of the commands that can be read. */
  soundUntil: number;
}

interface Remains extends Pick<Identity, 'workflowId' | 'run' | 'taskQueue'> {
  definition_key: string;
  status: Status;
  started_at: Date;
  closed_at: Date | null;
  last_event: number;
}

const REMAINS = statement<Remains>(`
  SELECT workflow_id AS "workflowId", run, task_queue AS "taskQueue", definition_key, status, started_at, closed_at,
    greatest(version, (SELECT max(last_event) FROM history WHERE partition = $1 AND instance_key = $2)) AS last_event
  FROM instance WHERE partition = $1 AND key = $2`);

const DEFINITION = statement<DefinitionRef & { namespace: string }>(`
  SELECT key, d.id AS "processId", version, deployment_key AS "deploymentKey", n.name AS namespace
  FROM definition d JOIN namespace n ON n.id = d.namespace_id WHERE key = $1`);

/** Folds the commands that end no later than the event `until`. */
export async function foldHistory(sql: Sql, instance: Located, until = Infinity): Promise<Whole | Flawed> {
  const logged = new LoggedRows();
  let state: InstanceState | undefined;
  let [bytes, soundUntil] = [0, 0];
  for await (const row of historyRows(sql, instance)) {
    if (row.last_event > until) break;
    try {
      const entry = decodeEntry(row);
      if (soundUntil + entry.events.length !== row.last_event)
        return { flaw: `its history has a gap after event ${soundUntil}`, soundUntil };
      state = must(fold([entry], state), 'event');
      logged.add(instance, state.identity, entry.events, entry.at);
    } catch {
      return { flaw: `its history cannot be read after event ${soundUntil}`, soundUntil };
    }
    bytes += row.body.length;
    soundUntil = row.last_event;
  }
  return state ? { state, logged, bytes } : { flaw: 'it has no history', soundUntil };
}

/** A history that has lost its end is flawed too: rebuilding from it would take back what was acknowledged. */
export async function foldHistoryOf(sql: Sql, copy: InstanceCopy): Promise<Whole | Flawed> {
  const folded = await foldHistory(sql, copy);
  if ('flaw' in folded || folded.state.events >= copy.storedVersion) return folded;
  const { events } = folded.state;
  // A small state is stored with every command, so if it agrees with the history, only the row's count is wrong.
  if (!copy.isLarge && copy.snapshot?.version === events) return folded;
  return { flaw: `its history ends at event ${events} of ${copy.storedVersion}`, soundUntil: events };
}

/** For when neither state nor history is whole: what the history's beginning and the instance's row still tell. */
export async function salvage(sql: Sql, copy: InstanceCopy, { soundUntil }: Flawed): Promise<InstanceState> {
  const [row] = await sql.run(REMAINS, copy.partition, copy.key);
  const { status, started_at, closed_at, last_event, definition_key, ...names } = must(row, `instance ${copy.key}`);
  const [found] = await sql.run(DEFINITION, definition_key);
  const { namespace, ...definition } = must(found, `definition ${definition_key}`);
  const identity = { namespace, ...names, definition };
  const beginning = status === 'running' ? await foldHistory(sql, copy, soundUntil) : undefined;
  const state =
    beginning && 'state' in beginning
      ? beginning.state
      : evolve(undefined, { type: 'InstanceStarted', identity, variables: {} }, started_at.getTime());
  return Object.assign(state, { status, events: last_event, clock: closed_at?.getTime() ?? state.clock });
}
