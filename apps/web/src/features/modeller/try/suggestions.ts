import type { JsonObject } from '@millrace/feel';
import { proposeSample } from '../feel/propose-sample.ts';
import type { Knowledge } from '../variables/analysis/knowledge.ts';
import { supplyOf } from '../variables/analysis/supply.ts';
import type { Place } from './snapshot.ts';

/** The process's sample data, and empty values for whatever else only its start can give. */
export const suggestedInput = (knowledge: Knowledge, processId: string): JsonObject =>
  proposeSample(knowledge, processId).start;

/** What the process goes on to read, does not have yet, and gets from no later step than this job or message. */
export function suggestedResult(knowledge: Knowledge, { file, elementId }: Place, present: JsonObject): JsonObject {
  const { analysis } = knowledge;
  const step = analysis.stepIn(analysis.files.find(({ name }) => name === file)?.id ?? '', elementId);
  if (!step) return {};
  const { start, later } = proposeSample(knowledge, step.processId);
  const proposed = new Map(Object.entries({ ...start, ...later }));
  return Object.fromEntries(
    [...analysis.variables.values()]
      .filter(({ processId, name }) => processId === step.processId && (present[name] ?? null) === null)
      .filter((variable) => supplyOf(knowledge, variable)?.steps[0] === step)
      .map(({ name }) => [name, proposed.get(name) ?? '']),
  );
}
