import { isActivity, type FlowNode, type Mapping } from '@millrace/bpmn';
import type { Json, JsonObject } from '@millrace/feel';
import type { Activation } from '../state/activation.ts';
import { isIteration, parentOf } from '../state/instance.ts';
import { getOwn, partition, setOwn } from '../state/records.ts';
import { lookUp, valuesOf } from '../state/variables.ts';
import { Evaluator, type Overlay } from './expressions.ts';
import type { Run } from './run.ts';
import { propagate, setLocal } from './variables.ts';

/** A copy of `base` with `value` at `path`. Whatever on the way is not an object is replaced by one. */
function put(base: Json | undefined, [name, ...rest]: string[], value: Json): Json {
  if (name === undefined) return value;
  const copy: JsonObject = typeof base === 'object' && !Array.isArray(base) ? { ...base } : {};
  setOwn(copy, name, put(getOwn(copy, name), rest, value));
  return copy;
}

/**
 * Evaluates mappings in order. A later source reads what earlier ones built, on top of what it saw before; a nested
 * target is built on `baseOf`.
 */
function evaluate(run: Run, activation: Activation, mappings: Mapping[], baseOf: Overlay, hide?: Overlay): JsonObject {
  const seen = new Map<string, Json>();
  const built = new Map<string, Json>();
  const evaluator = new Evaluator(run, activation, (name) => (seen.has(name) ? seen.get(name) : hide?.(name)));
  for (const { source, target } of mappings) {
    const [name, ...path] = target;
    const value = evaluator.value(source, `the mapping to "${target.join('.')}" at "${activation.elementId}"`);
    const nested = path.length > 0;
    seen.set(name, nested ? put(evaluator.environment.variable(name), path, value) : value);
    built.set(name, nested ? put(built.has(name) ? built.get(name) : baseOf(name), path, value) : value);
  }
  return Object.fromEntries(built);
}

/** The names that a loop gives each iteration for its own. */
function iterationNames(run: Run, activation: Activation, node: FlowNode): (string | undefined)[] {
  if (!isIteration(run.state, activation) || !isActivity(node)) return [];
  const { loop } = node;
  return loop?.kind === 'multiInstance' ? ['loopCounter', loop.inputElement, loop.output?.localName] : ['loopCounter'];
}

export const mapsInto = ({ inputs }: FlowNode, name: string): boolean =>
  inputs.some(({ target }) => target[0] === name);

/** With `again`, the sources do not see what the same mappings set the first time. */
export function inputsOf(run: Run, activation: Activation, node: FlowNode, again: boolean): JsonObject {
  const own = iterationNames(run, activation, node);
  const outer: Overlay = (name) =>
    mapsInto(node, name) && !own.includes(name)
      ? (lookUp(run.state, parentOf(run.state, activation), name) ?? null)
      : undefined;
  return evaluate(run, activation, node.inputs, () => undefined, again ? outer : undefined);
}

export function applyInputs(run: Run, activation: Activation, node: FlowNode, again = false): void {
  if (node.inputs.length > 0) setLocal(run, activation, inputsOf(run, activation, node, again));
}

/** Whether an output stays in the iteration, where the loop can gather it, instead of racing with the others. */
function staysLocal(run: Run, activation: Activation, node: FlowNode, name: string): boolean {
  if (!isIteration(run.state, activation) || !isActivity(node) || node.loop?.kind !== 'multiInstance') return false;
  return iterationNames(run, activation, node).includes(name) || mapsInto(node, name);
}

function evaluateOutputs(run: Run, activation: Activation, node: FlowNode): JsonObject {
  const scope = parentOf(run.state, activation);
  return evaluate(run, activation, node.outputs, (name) =>
    lookUp(run.state, staysLocal(run, activation, node, name) ? activation : scope, name),
  );
}

/** What a start event that has been triggered, but has not run yet, will hand to its scope. */
export function outputsOfStart(run: Run, start: Activation): JsonObject {
  const node = run.node(start.elementId);
  return node.outputs.length > 0 ? evaluateOutputs(run, start, node) : valuesOf(run.state, start);
}

/** Hands variables to the scope around an element, as its output mappings do. */
export function passOut(run: Run, activation: Activation, variables: JsonObject): void {
  const node = run.node(activation.elementId);
  const [local, outer] = partition(variables, (name) => staysLocal(run, activation, node, name));
  setLocal(run, activation, local);
  propagate(run, parentOf(run.state, activation) ?? activation, outer, node.id);
}

export function applyOutputs(run: Run, activation: Activation, node: FlowNode): void {
  if (node.outputs.length > 0) passOut(run, activation, evaluateOutputs(run, activation, node));
}
