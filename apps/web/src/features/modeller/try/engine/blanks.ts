import {
  FACTS_NAME,
  isActivity,
  isContainer,
  taskOutline,
  type Dynamic,
  type FlowNode,
  type Process,
} from '@millrace/bpmn';
import { readingsOf, type Json, type JsonObject } from '@millrace/feel';
import { isObject } from '@millrace/forms';

// Variables with empty values, for the analyst to fill in: those that the process is about to read.

interface Blank {
  path: string[];
  value: Json;
}

const blankOf = (type: 'boolean' | 'number' | 'string' = 'string', text = ''): Json =>
  ({ boolean: false, number: 0, string: text })[type];

function withBlank(into: Json | undefined, [name, ...rest]: string[], value: Json): Json {
  if (name === undefined) return into === undefined || into === '' ? value : into;
  const object = isObject(into) ? into : {};
  return { ...object, [name]: withBlank(Object.hasOwn(object, name) ? object[name] : undefined, rest, value) };
}

function objectOf(blanks: Blank[]): JsonObject {
  const all = blanks.reduce<Json>((into, { path, value }) => withBlank(into, path, value), {});
  return isObject(all) ? all : {};
}

/** What the process reads after a job, and does not have yet. */
export function blankResult(process: Process, elementId: string, sees: JsonObject): JsonObject {
  return objectOf(
    taskOutline(process, elementId)
      .writes.map(({ name, type, options }) => ({ path: name.split('.'), value: blankOf(type, options?.[0]) }))
      .filter(({ path: [name = ''] }) => !Object.hasOwn(sees, name) || sees[name] === null),
  );
}

function blanksIn(source: Dynamic | undefined, role?: 'condition' | 'list'): Blank[] {
  if (typeof source !== 'object') return [];
  return readingsOf(source, role === 'condition' ? role : undefined)
    .filter(({ isInFilter }) => !isInFilter)
    .map(({ path, type, texts, isWhole }) => ({
      path,
      value: role === 'list' && isWhole ? [] : blankOf(type, texts[0]),
    }));
}

const WAITING = new Set<FlowNode['kind']>(['jobTask', 'userTask', 'receiveTask', 'callActivity', 'catchEvent']);

/** What the process reads before it first waits, and has not written by then. */
export function blankInput({ root, nodes }: Process): JsonObject {
  const written = new Set([FACTS_NAME, 'loopCounter']);
  const blanks: Blank[] = [];
  const read = (...found: Blank[][]): void => {
    blanks.push(...found.flat().filter(({ path: [name = ''] }) => !written.has(name)));
  };
  const reached = new Set<FlowNode>([root]);
  for (const node of reached) {
    const loop = isActivity(node) && node.loop?.kind === 'multiInstance' ? node.loop : undefined;
    if (loop && 'collection' in loop.source) read(blanksIn(loop.source.collection, 'list'));
    if (loop?.inputElement) written.add(loop.inputElement);
    read(...node.inputs.map(({ source }) => blanksIn(source)));
    for (const { target } of node.inputs) written.add(target[0]);
    if (node.kind === 'scriptTask') read(blanksIn(node.expression));
    for (const trigger of 'triggers' in node ? node.triggers : []) {
      if (trigger.kind === 'conditional') read(blanksIn(trigger.condition, 'condition'));
      if (trigger.kind === 'message') read(blanksIn(trigger.correlationKey));
    }
    if (isContainer(node)) for (const start of node.startEvents) reached.add(start);
    if (WAITING.has(node.kind) || isContainer(node)) continue;
    if ('resultVariable' in node) written.add(node.resultVariable);
    read(...node.outputs.map(({ source }) => blanksIn(source)));
    for (const { target } of node.outputs) written.add(target[0]);
    for (const { condition, targetId } of node.outgoing) {
      read(blanksIn(condition, 'condition'));
      reached.add(nodes.get(targetId) ?? node);
    }
  }
  return objectOf(blanks);
}
