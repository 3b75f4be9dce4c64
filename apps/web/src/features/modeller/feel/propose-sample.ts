import type { Json, JsonObject } from '@millrace/feel';
import { isObject } from '@millrace/forms';
import type { Variable } from '../variables/analysis/analysis.ts';
import { mergedAll, nested } from '../variables/analysis/examples.ts';
import { type Knowledge, laterKey } from '../variables/analysis/knowledge.ts';
import { isProcessStart } from '../variables/analysis/steps.ts';
import { supplyOf } from '../variables/analysis/supply.ts';

export interface ProposedSample {
  /** What the process starts with. */
  start: JsonObject;
  /** What people, workers and messages bring. */
  later: JsonObject;
  /** The variables that were not there. */
  added: string[];
}

/** Where nothing is known, it has an empty text. */
function filledIn(example: Json): Json {
  if (Array.isArray(example)) return example.map(filledIn);
  if (!isObject(example)) return example ?? '';
  return Object.fromEntries(Object.entries(example).map(([name, part]) => [name, filledIn(part)]));
}

/** Nothing for a variable that an expression works out. */
function partFor(knowledge: Knowledge, variable: Variable): 'start' | 'later' | undefined {
  const uses = knowledge.usesOf(variable);
  const writes = uses.filter(({ mention }) => mention.access === 'write');
  const fields = writes.filter(({ mention }) => mention.setting.kind === 'formField');
  // No value can be made up for such a field as one that takes files.
  if (fields.length > 0 && knowledge.exampleOf(variable) === null) return undefined;
  if (fields.some(({ step }) => isProcessStart(step))) return 'start';
  if (uses.length === 0 || (fields.length === 0 && writes.some(({ origin }) => origin))) return undefined;
  const supply = supplyOf(knowledge, variable);
  // A value would hide the slip.
  if (supply?.lookalike !== undefined && supply.steps.length === 0) return undefined;
  return writes.length > 0 || supply?.steps.some((step) => !isProcessStart(step)) ? 'later' : 'start';
}

/** Its example, with the keys that filters seem to read of its items. */
function exampleFor(knowledge: Knowledge, variable: Variable): Json {
  const keys = knowledge.analysis.uses.flatMap((use) => {
    const { name, example, reference } = use.mention;
    const items = reference?.filters.at(-1)?.items;
    const isOfIt = items && use.scope.keyOf(items.reference.name) === variable.key;
    return isOfIt && ['key', 'likelyKey'].includes(knowledge.verdictOn(use))
      ? [nested([...items.steps, name], example)]
      : [];
  });
  return filledIn(mergedAll([knowledge.exampleOf(variable), ...keys]));
}

/** A process's sample data, completed from its forms and from what it reads. */
export function proposeSample(knowledge: Knowledge, processId: string): ProposedSample {
  const { analysis, samples } = knowledge;
  const parts = { start: samples.get(processId) ?? {}, later: samples.get(laterKey(processId)) ?? {} };
  const added: string[] = [];
  // A process's own variables come first: of two with one name, theirs is the one that the start gives.
  const variables = [...analysis.variables.values()].filter((variable) => variable.processId === processId);
  for (const variable of variables.sort((one, other) => Number(one.owner !== '') - Number(other.owner !== ''))) {
    const { name } = variable;
    const part =
      added.includes(name) || knowledge.sampleOf(processId, name) !== undefined
        ? undefined
        : partFor(knowledge, variable);
    if (!part) continue;
    parts[part] = { ...parts[part], [name]: exampleFor(knowledge, variable) };
    added.push(name);
  }
  return { ...parts, added };
}
