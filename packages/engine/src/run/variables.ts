import type { JsonObject } from '@millrace/feel';
import type { Activation } from '../state/activation.ts';
import { lineage, ROOT } from '../state/instance.ts';
import { isEmpty, setOwn } from '../state/records.ts';
import { holds } from '../state/variables.ts';
import { at, type Run } from './run.ts';

export function setLocal(run: Run, scope: Activation, variables: JsonObject, setBy = scope.elementId): void {
  if (isEmpty(variables)) return;
  run.emit({ type: 'VariablesSet', ...at(scope), variables, ...(setBy !== scope.elementId && { setBy }) });
  if (run.changed !== 'all') for (const name in variables) run.changed.add(name);
}

/**
 * Sets each variable in the nearest scope that has its name, or else in the root. A compensation snapshot takes the new
 * value too, for the rest of its handler, but does not keep it from the live scopes.
 */
export function propagate(run: Run, from: Activation, variables: JsonObject, setBy = from.elementId): void {
  let rest = Object.entries(variables);
  for (const scope of lineage(run.state, from)) {
    if (rest.length === 0) return;
    if (scope.id === ROOT) return setLocal(run, scope, Object.fromEntries(rest), setBy);
    const taken: JsonObject = {};
    for (const [name, value] of rest) if (holds(scope, name)) setOwn(taken, name, value);
    setLocal(run, scope, taken, setBy);
    if (scope.role !== 'snapshot') rest = rest.filter(([name]) => !Object.hasOwn(taken, name));
  }
}

/** Takes in the result of a job, task, message or child. With output mappings, only what they map will leave. */
export function acceptResult(run: Run, activation: Activation, variables: JsonObject): void {
  if (activation.role !== 'loop' && run.node(activation.elementId).outputs.length > 0)
    setLocal(run, activation, variables);
  else propagate(run, activation, variables);
}
