import type { Dynamic, UserTask } from '@millrace/bpmn';
import { readingsOf, type JsonObject } from '@millrace/feel';
import { mayRead } from '../run/conditions.ts';
import { Fault } from '../run/incidents.ts';
import { inputsOf } from '../run/mappings.ts';
import { at, type Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { isEmpty, partition } from '../state/records.ts';
import { lookUp } from '../state/variables.ts';
import { isSame, variableIn } from './evidence.ts';

export const mayHaveChanged = (sources: (Dynamic | undefined)[], names: Set<string>): boolean =>
  sources.some((source) => typeof source === 'object' && mayRead(source, names));

/** Evidence that an input mapping made is a copy, and would otherwise hide a change to its source. */
export function mapEvidenceAgain(run: Run, step: Activation, node: UserTask, names: Set<string>): string[] {
  if (!node.approval) return [];
  const evidence = new Set(node.approval.evidence.map(variableIn));
  const affected = new Set<string>();
  for (const { source, target } of node.inputs) {
    if (mayHaveChanged([source], names) || mayHaveChanged([source], affected)) affected.add(target[0]);
  }
  if (![...affected].some((name) => evidence.has(name))) return [];
  let mapped: JsonObject;
  try {
    mapped = inputsOf(run, step, node, true);
  } catch (error) {
    if (!(error instanceof Fault)) throw error;
    mapped = Object.fromEntries([...affected].map((name) => [name, null]));
  }
  const [variables] = partition(
    mapped,
    (name) => affected.has(name) && !isSame(mapped[name], lookUp(run.state, step, name)),
  );
  if (!isEmpty(variables)) run.emit({ type: 'VariablesSet', ...at(step), variables });
  return Object.keys(variables);
}

/** The sources may have changed while the task's start listeners ran. */
export function mapEvidenceAfterListeners(run: Run, step: Activation, node: UserTask): void {
  if (!node.approval || node.startListeners.length === 0) return;
  const readings = node.inputs.flatMap(({ source }) => (typeof source === 'string' ? [] : readingsOf(source)));
  mapEvidenceAgain(run, step, node, new Set(readings.map(({ path }) => path[0])));
}
