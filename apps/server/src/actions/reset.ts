import type { ActionOf } from '@millrace/api';
import { commandsUpTo, definitionAfter, planReset, Rejected, type ResetPlan } from '@millrace/engine';
import { conflict, fromRejection } from '../http/api-error.ts';
import { decodeEntry, historyRows, type HistoryRow } from '../instances/history.ts';
import { findRuns } from '../instances/runs.ts';
import type { Performed, Scene } from './scene.ts';

const MAX_EFFECTS = 1000;

/** Only the latest run knows of all the keys that have been renewed. */
async function requireLatest({ decider: { set, sql }, copy }: Scene): Promise<void> {
  const { namespaceId, workflowId, partition } = copy;
  const latest =
    set.find(namespaceId, { workflowId }) ?? (await findRuns(sql, partition, [{ namespaceId, workflowId }]))[0];
  if (latest?.key === copy.key) return;
  throw conflict('NOT_LATEST_RUN', `Workflow "${workflowId}" has a later run, ${latest?.key}. Reset that one.`);
}

/** With the commands of this batch, and without those that another has committed since the copy was loaded. */
async function rowsOf({ decider, copy }: Scene): Promise<HistoryRow[]> {
  const rows: HistoryRow[] = [];
  for await (const row of historyRows(decider.sql, copy)) if (row.last_event <= copy.storedVersion) rows.push(row);
  return rows.concat(decider.changes.get(copy.key)?.history ?? []);
}

async function planFor(
  { decider, copy }: Scene,
  rows: HistoryRow[],
  action: ActionOf<'reset'>,
): Promise<ResetPlan & { kept: number; version: number }> {
  const { sql, models, now } = decider;
  const history = rows.map(decodeEntry);
  try {
    const kept = commandsUpTo(history, action);
    const definition = definitionAfter(history.slice(0, kept));
    const [process, latest] = [
      await models.process(sql, definition),
      await models.process(sql, definitionAfter(history)),
    ];
    const plan = planReset({ from: copy.key, history, kept, variables: action.variables ?? {}, now }, process, latest);
    return { ...plan, kept, version: definition.version };
  } catch (error) {
    throw error instanceof Rejected ? fromRejection(error.rejection) : error;
  }
}

export async function resetInstance(scene: Scene, action: ActionOf<'reset'>): Promise<Performed> {
  const { decider, copy, request } = scene;
  await requireLatest(scene);
  const rows = await rowsOf(scene);
  const { command, ending, repeats, warnings, kept, version } = await planFor(scene, rows, action);
  const { toEvent } = command.origin;
  const audit = request.audit && { ...request.audit, details: { ...request.audit.details, from: copy.key, toEvent } };
  const successor = await decider.branch(copy, rows.slice(0, kept), command, { ...request, audit });
  if (ending) await decider.apply(copy, ending, { by: request.by, reason: request.reason });
  return {
    successor,
    reset: { toEvent, version, effects: repeats.slice(0, MAX_EFFECTS), effectCount: repeats.length, warnings },
  };
}
