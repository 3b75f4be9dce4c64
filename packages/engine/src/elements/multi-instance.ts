import type { MultiInstance } from '@millrace/bpmn';
import type { Json, JsonObject } from '@millrace/feel';
import { progressOf } from '../evolve/loops.ts';
import type { Progression } from '../run/behaviour.ts';
import { terminateChildren } from '../run/closing.ts';
import { Evaluator } from '../run/expressions.ts';
import { begin, open } from '../run/lifecycle.ts';
import { resultsOf } from '../run/results.ts';
import { at, type Run } from '../run/run.ts';
import { propagate, setLocal } from '../run/variables.ts';
import type { Activation } from '../state/activation.ts';
import { ITEMS_PER_PART, partNames, readPart } from '../state/parts.ts';
import { getOwn, setOwn } from '../state/records.ts';

/** Starting an iteration is much like a step, so one step starts only a few before others get their turn. */
const STARTS_PER_STEP = 25;

export function planMultiInstance(run: Run, body: Activation, loop: MultiInstance): void {
  const evaluator = new Evaluator(run, body);
  const of = `of "${body.elementId}"`;
  const items = 'collection' in loop.source ? evaluator.list(loop.source.collection, `the collection ${of}`) : [];
  const total =
    'cardinality' in loop.source ? evaluator.count(loop.source.cardinality, `the cardinality ${of}`, 0) : items.length;
  const limit = loop.sequential ? 1 : loop.maxActive;
  run.emit({
    type: 'IterationsPlanned',
    ...at(body),
    total,
    ...(limit !== undefined && { maxActive: evaluator.count(limit, `the concurrency ${of}`, 1) }),
    ...(loop.inputElement !== undefined && items.length > 0 && { items }),
  });
}

function localsOf(run: Run, body: Activation, loop: MultiInstance, index: number): JsonObject {
  const locals: JsonObject = {};
  if (loop.output?.localName !== undefined) setOwn(locals, loop.output.localName, null);
  if (loop.inputElement !== undefined && progressOf(run.state, body.id).hasItems) {
    const page = readPart(run.state, partNames.items(body.id, Math.floor(index / ITEMS_PER_PART)));
    setOwn(locals, loop.inputElement, (Array.isArray(page) ? page[index % ITEMS_PER_PART] : null) ?? null);
  }
  locals.loopCounter = index + 1;
  return locals;
}

function isSatisfied(run: Run, body: Activation, loop: MultiInstance, iteration: Activation, result: Json): boolean {
  if (!loop.completionCondition) return false;
  const { total = 0, completed } = progressOf(run.state, body.id);
  const counts = {
    numberOfInstances: total,
    numberOfActiveInstances: body.children.length - 1,
    numberOfCompletedInstances: completed + 1,
    numberOfTerminatedInstances: 0,
  };
  const evaluator = new Evaluator(run, iteration, (name) =>
    name === loop.output?.collection ? resultsOf(run, body).with(iteration.visit - 1, result) : getOwn(counts, name),
  );
  return evaluator.boolean(loop.completionCondition, `the completion condition of "${body.elementId}"`);
}

export function finishIteration(run: Run, body: Activation, loop: MultiInstance, iteration: Activation): void {
  const what = `the output element of "${body.elementId}"`;
  const value = loop.output ? new Evaluator(run, iteration).value(loop.output.element, what) : null;
  const satisfied = isSatisfied(run, body, loop, iteration, value);
  if (loop.output) run.emit({ type: 'ResultGathered', ...at(body), index: iteration.visit - 1, value });
  if (satisfied) run.emit({ type: 'CompletionConditionMet', ...at(body) });
}

export function settleMultiInstance(run: Run, body: Activation, loop: MultiInstance): Progression {
  const progress = progressOf(run.state, body.id);
  const { total = 0, maxActive = Infinity } = progress;
  if (progress.satisfied || (progress.started === total && body.children.length === 0)) {
    const output = loop.output && { [loop.output.collection]: resultsOf(run, body) };
    terminateChildren(run, body);
    if (output) propagate(run, body, output);
    return 'done';
  }

  // Every loop may run one iteration, however many the instance has, so that nested loops cannot starve each other.
  const hasRoom = (): boolean =>
    body.children.length === 0 ||
    (body.children.length < maxActive && run.state.iterations < run.context.limits.activeIterations);
  for (let starts = 0; progress.started < total && !progress.satisfied && hasRoom(); starts++) {
    if (starts === STARTS_PER_STEP || run.isFull) {
      run.settleLater(body.id);
      break;
    }
    const locals = localsOf(run, body, loop, progress.started);
    const iteration = open(run, body, run.node(body.elementId));
    setLocal(run, iteration, locals);
    begin(run, iteration);
    // An iteration that ended at once has asked for the next turn itself.
    if (!run.isOpen(iteration)) break;
  }
  return 'waiting';
}
