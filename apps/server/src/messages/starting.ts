import type { StartAction } from '@millrace/engine';
import { partitionOf, workflowName } from '../access/namespace.ts';
import type { Sql } from '../database/sql.ts';
import type { StartEvent } from '../deployments/catalog.ts';
import type { Outgoing } from '../follow-ups/outbox.ts';
import { latestRuns } from '../instances/runs.ts';
import { hexDigestOf } from '../storage/hashes.ts';
import { groupBy, must } from '../support/collections.ts';
import type { Mailbox } from './mailbox.ts';
import type { Message } from './messages.sql.ts';

type Start = Outgoing & { errand: StartAction };

const idOf = (...parts: string[]): string => hexDigestOf('start', ...parts).slice(0, 32);
const laneTo = (workflowId: string): string => `start>${workflowId}`;
const isStart = (outgoing: Outgoing): outgoing is Start => outgoing.errand.kind === 'start';

/**
 * A follow-up that starts a process with the variables of a message or a signal. Operation keys derive from the workflow's
 * id, so a start that is lost with its database must get the same id when it is made again.
 */
export function startBy({ namespaceId, key, origin }: Message, event: StartEvent, startKey = ''): Start {
  const workflowId = idOf(origin, event.definition.processId, event.elementId);
  const errand: StartAction = {
    kind: 'start',
    workflowId,
    definition: event.definition,
    taskQueue: 'default',
    variables: {},
    startEventId: event.elementId,
    ...(startKey !== '' && { startKey }),
  };
  return { namespaceId, lane: laneTo(workflowId), messageKey: key, errand };
}

/** An idempotency key may be used again once it has expired. That is a new message, and its start must not be refused. */
export async function avoidTakenIds(sql: Sql, outgoing: Outgoing[], mailboxes: Mailbox[]): Promise<void> {
  const namespaces = new Map(mailboxes.map(({ namespace }) => [namespace.id, namespace]));
  const starts = outgoing.filter(isStart);
  const wanted = starts.map(({ namespaceId, errand: { workflowId } }) => ({ namespaceId, workflowId }));
  const byPartition = groupBy(wanted, ({ namespaceId, workflowId }) =>
    partitionOf(must(namespaces.get(namespaceId), 'namespace'), workflowId),
  );
  const found = await Promise.all([...byPartition].map(([partition, some]) => latestRuns(sql, partition, some)));
  const taken = new Set(found.flatMap((runs) => [...runs.keys()]));

  for (const start of starts) {
    const { workflowId, definition } = start.errand;
    if (!taken.has(workflowName(start.namespaceId, workflowId))) continue;
    const freeId = idOf(workflowId, must(start.messageKey, 'message'));
    start.errand.workflowId = freeId;
    start.lane = laneTo(freeId);
    for (const { locks, changedLocks } of mailboxes) {
      const { processId } = definition;
      if (changedLocks.has(processId) && locks.get(processId) === workflowId) locks.set(processId, freeId);
    }
  }
}
