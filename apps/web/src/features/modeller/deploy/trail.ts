import type { HistoryEvent } from '@millrace/api';

/** What an instance's history has told so far. */
export interface Trail {
  executionId: string;
  lastEvent: number;
  /** Elements completed and flows taken. */
  done: ReadonlySet<string>;
  /** For whom each user task was last meant, and whom the four-eyes rule bars from it. */
  audiences: ReadonlyMap<string, { names: string[]; barred: string[] }>;
  /** The workflow that each call activity last started. */
  children: ReadonlyMap<string, string>;
}

export const emptyTrail = (executionId: string): Trail => ({
  executionId,
  lastEvent: 0,
  done: new Set(),
  audiences: new Map(),
  children: new Map(),
});

const names = (...values: unknown[]): string[] => values.flat().filter((value) => typeof value === 'string');

export function extend(trail: Trail, events: HistoryEvent[]): Trail {
  const [done, audiences, children] = [new Set(trail.done), new Map(trail.audiences), new Map(trail.children)];
  for (const { type, elementId, assignee, candidateGroups, candidateUsers, excluded, workflowId } of events) {
    if (elementId === undefined) continue;
    if (type === 'ElementCompleted' || type === 'FlowTaken') done.add(elementId);
    if (type === 'TaskCreated')
      audiences.set(elementId, {
        names: names(assignee ?? names(candidateGroups, candidateUsers)),
        barred: names(excluded),
      });
    if (type === 'ChildStarted' && typeof workflowId === 'string') children.set(elementId, workflowId);
  }
  return {
    executionId: trail.executionId,
    lastEvent: events.at(-1)?.number ?? trail.lastEvent,
    done,
    audiences,
    children,
  };
}
