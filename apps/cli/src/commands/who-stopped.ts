import { paginate, type HistoryEvent, type Millrace, type Workflow } from '@millrace/sdk';

const PAGE = 1000;

/** Each is "by whom: why". A workflow may have both, since a cancel that is under way can be terminated. */
export interface Stops {
  Cancelled?: string;
  Terminated?: string;
}

function describeSender({ command: { by, reason }, byCaller }: HistoryEvent): string {
  if (byCaller) return 'by the workflow that called it';
  return reason === undefined ? `by ${by}` : `by ${by}: ${reason}`;
}

/** Only the history has this, so it is read only for a workflow that was stopped. */
export async function readStops(millrace: Millrace, workflow: Workflow): Promise<Stops> {
  const { workflowId, executionId, status, cancelRequested } = workflow;
  const stops: Stops = {};
  if (!cancelRequested && status !== 'canceled' && status !== 'terminated') return stops;
  for await (const event of paginate((cursor) => millrace.history(workflowId, { executionId, cursor, limit: PAGE }))) {
    if (event.type === 'InstanceEnded' && event.status === 'terminated') stops.Terminated = describeSender(event);
    if (event.type !== 'CancelRequested') continue;
    stops.Cancelled = event.status === 'timedOut' ? 'by its time-out' : describeSender(event);
    if (status !== 'terminated') break;
  }
  return stops;
}
