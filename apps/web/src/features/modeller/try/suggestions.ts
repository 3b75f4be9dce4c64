import type { JsonObject } from '@millrace/feel';
import { proposeSample } from '../feel/propose-sample.ts';
import type { Knowledge } from '../variables/analysis/knowledge.ts';
import { supplyOf } from '../variables/analysis/supply.ts';
import type { Place } from './snapshot.ts';

/** The process's sample data, and empty values for whatever else only its start can give. */
export const suggestedInput = (knowledge: Knowledge, processId: string): JsonObject =>
  proposeSample(knowledge, processId).start;

/** The variables that are not set yet, and that some step reads with no other job or message in between. */
export function suggestedResult(knowledge: Knowledge, { file, elementId }: Place, present: JsonObject): JsonObject {
  const { analysis } = knowledge;
  const step = analysis.stepIn(analysis.files.find(({ name }) => name === file)?.id ?? '', elementId);
  if (!step) return {};
  const { start, later } = proposeSample(knowledge, step.processId);
  const proposed = new Map(Object.entries({ ...start, ...later }));
  return Object.fromEntries(
    [...analysis.variables.values()]
      .filter(({ processId, name }) => processId === step.processId && (present[name] ?? null) === null)
      .filter((variable) =>
        variable.uses.some((use) => supplyOf(knowledge, { ...variable, uses: [use] }, 1)?.steps[0] === step),
      )
      .map(({ name }) => [name, proposed.get(name) ?? '']),
  );
}
