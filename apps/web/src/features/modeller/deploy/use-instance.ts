import type { Task, Workflow } from '@millrace/api';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { queryClient, refresh } from '../../../shared/api/query-client.ts';
import { useLive } from '../../../shared/live.ts';
import { api } from './api.ts';
import { emptyTrail, extend, type Trail } from './trail.ts';

/** The live connection tells of tasks and incidents only, not of jobs and timers. */
const POLL_MS = 1500;

export interface Instance {
  workflow: Workflow;
  trail: Trail;
  /** Its open tasks that are in this person's inbox. */
  tasks: Task[];
  /** Where the history goes on: the last page, which is read again until it is full. */
  cursor: string | undefined;
}

async function readInstance(id: string, before: Instance | undefined): Promise<Instance> {
  const workflow = await api('getWorkflow', { id });
  const { executionId } = workflow;
  let { trail, cursor } =
    before?.trail.executionId === executionId ? before : { trail: emptyTrail(executionId), cursor: undefined };
  for (;;) {
    const { items, next } = await api('getHistory', { id, query: { executionId, cursor, limit: 200 } });
    const { lastEvent } = trail;
    trail = extend(
      trail,
      items.filter(({ number }) => number > lastEvent),
    );
    if (next === null) break;
    cursor = next;
  }
  const hasTasks = workflow.active.some((elementId) => trail.audiences.has(elementId));
  const tasks = hasTasks ? (await api('searchTasks', { body: { workflowId: id } })).items : [];
  return { workflow, trail, tasks, cursor };
}

export function useInstance(workflowId: string): UseQueryResult<Instance> {
  const queryKey = ['modeller-instance', workflowId];
  useLive(() => void refresh(queryKey));
  return useQuery({
    queryKey,
    queryFn: () => readInstance(workflowId, queryClient.getQueryData(queryKey)),
    refetchInterval: ({ state }) => state.data?.workflow.status === 'running' && POLL_MS,
  });
}
