import type { FoundWorkflow } from '@millrace/api';
import type { CsvColumns } from '../http/csv.ts';

const OWN: CsvColumns<FoundWorkflow> = {
  workflowId: ({ workflowId }) => workflowId,
  executionId: ({ executionId }) => executionId,
  workflowType: ({ workflowType }) => workflowType,
  version: ({ version }) => version,
  status: ({ status }) => status,
  outcome: ({ outcome }) => outcome,
  parked: ({ parked }) => parked,
  taskQueue: ({ taskQueue }) => taskQueue,
  startTime: ({ startTime }) => startTime,
  closeTime: ({ closeTime }) => closeTime,
  activeElement: ({ activeElements }) => activeElements.map(({ id }) => id).join(' '),
  // No search attribute can have a space in its name.
  'case title': ({ title }) => title,
};

export function csvColumns(attributes: string[]): CsvColumns<FoundWorkflow> {
  const columns = { ...OWN };
  for (const name of attributes) {
    columns[name] = ({ searchAttributes }) => (Object.hasOwn(searchAttributes, name) ? searchAttributes[name] : null);
  }
  return columns;
}
