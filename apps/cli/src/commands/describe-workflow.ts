import type { Suspension, Workflow, WorkflowSummary } from '@millrace/sdk';
import { columns } from '../output.ts';
import type { Stops } from './who-stopped.ts';

const LATEST_EFFECTS = 100;

export function describeStatus({
  status,
  parked,
  outcome,
}: Pick<WorkflowSummary, 'status' | 'parked' | 'outcome'>): string {
  if (parked) return `${status} (parked)`;
  return outcome === 'compensated' ? `${status} (compensated)` : status;
}

export const describeSignature = ({ by, at, reason }: Omit<Suspension, 'version'>): string =>
  `by ${by} at ${at}: ${reason}`;

/** The elements of a multi-instance activity may number thousands, so repeats are counted. */
function describeActive(active: string[]): string {
  const counts = new Map<string, number>();
  for (const id of active) counts.set(id, (counts.get(id) ?? 0) + 1);
  return [...counts].map(([id, count]) => (count > 1 ? `${id} ×${count}` : id)).join(', ');
}

export function section(title: string, rows: string[][]): string[] {
  return rows.length === 0 ? [] : ['', title, ...columns(rows).map((row) => `  ${row}`)];
}

export const factLines = (facts: Record<string, string | false | null | undefined>): string[] =>
  columns(Object.entries(facts).flatMap(([label, value]) => (value ? [[label, value]] : [])));

export const effectsSection = (effects: Workflow['effects']): string[] =>
  section(
    effects.length < LATEST_EFFECTS
      ? 'Effects'
      : `Effects (the latest ${LATEST_EFFECTS}; \`millrace effects\` lists all)`,
    effects.map(({ elementId, role, state, operationKey }) => [elementId, role, state, operationKey]),
  );

export const variablesSection = (variables: Workflow['variables']): string[] =>
  section(
    'Variables',
    Object.entries(variables).map(([name, value]) => [name, JSON.stringify(value)]),
  );

export function describeWorkflow(workflow: Workflow, stops?: Stops): string[] {
  const facts = {
    Workflow: workflow.workflowId,
    Instance: workflow.executionId,
    Process: `${workflow.workflowType}, version ${workflow.version}`,
    'Called by': workflow.parent?.workflowId,
    Status: describeStatus(workflow),
    'Set aside':
      workflow.incidents.some(({ code }) => code === 'SET_ASIDE') &&
      'nothing moves until its incident is resolved, or it is mended or terminated',
    Cancel: workflow.cancelRequested && workflow.status === 'running' && 'under way: it ends once its work is undone',
    Suspended: workflow.suspended && describeSignature(workflow.suspended),
    Started: workflow.startTime,
    Closed: workflow.closeTime,
    ...stops,
    'Waits at': describeActive(workflow.active),
  };
  return [
    ...factLines(facts),
    ...section(
      'Incidents',
      workflow.incidents.map(({ key, elementId, owner, message }) => [key, elementId, `for ${owner}`, message]),
    ),
    ...section(
      'Held up',
      workflow.hindrances.map(({ elementIds, message }) => [elementIds.join(', '), message]),
    ),
    ...effectsSection(workflow.effects),
    ...variablesSection(workflow.variables),
  ];
}
