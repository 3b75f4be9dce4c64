import type { Workflow, WorkflowSummary } from '@millrace/sdk';
import { columns } from '../output.ts';

export function describeStatus({ status, parked, outcome }: WorkflowSummary): string {
  if (parked) return `${status} (parked)`;
  return outcome === 'compensated' ? `${status} (compensated)` : status;
}

/** The elements of a multi-instance activity may number thousands, so repeats are counted. */
function describeActive(active: string[]): string {
  const counts = new Map<string, number>();
  for (const id of active) counts.set(id, (counts.get(id) ?? 0) + 1);
  return [...counts].map(([id, count]) => (count > 1 ? `${id} ×${count}` : id)).join(', ');
}

function section(title: string, rows: string[][]): string[] {
  return rows.length === 0 ? [] : ['', title, ...columns(rows).map((row) => `  ${row}`)];
}

export function describeWorkflow(workflow: Workflow): string[] {
  const facts = {
    Workflow: workflow.workflowId,
    Instance: workflow.executionId,
    Process: `${workflow.workflowType}, version ${workflow.version}`,
    'Called by': workflow.parent?.workflowId,
    Status: describeStatus(workflow),
    Started: workflow.startTime,
    Closed: workflow.closeTime,
    'Waits at': describeActive(workflow.active),
  };
  return [
    ...columns(Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : []))),
    ...section(
      'Incidents',
      workflow.incidents.map(({ key, elementId, owner, message }) => [key, elementId, `for ${owner}`, message]),
    ),
    ...section(
      'Held up',
      workflow.hindrances.map(({ elementIds, message }) => [elementIds.join(', '), message]),
    ),
    ...section(
      'Variables',
      Object.entries(workflow.variables).map(([name, value]) => [name, JSON.stringify(value)]),
    ),
  ];
}
