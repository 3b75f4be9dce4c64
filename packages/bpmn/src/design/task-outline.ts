import { readingsOf, type Expression, type VariableReading } from '@millrace/feel';
import { isActivity, type FlowNode } from '../model/nodes.ts';
import { FACTS_NAME } from '../model/people.ts';
import type { Process } from '../model/process.ts';

export interface Field {
  /** A variable, or a path with dots. */
  name: string;
  type?: 'boolean' | 'number' | 'string';
  options?: string[];
}

/** What a diagram tells about a task that has no form. */
export interface TaskOutline {
  /** The targets of its input mappings. */
  reads: string[];
  /** What it is expected to answer. */
  writes: Field[];
}

type Source = Expression | string | number | undefined;

const rootOf = (path: string): string => path.split('.', 1)[0] ?? path;
const readingsIn = (values: Source[]): VariableReading[] =>
  values.flatMap((value) => (typeof value === 'object' ? readingsOf(value) : []));

/** The conditions on the flows out of a node, and out of the gateways that follow it directly. */
function conditionsAfter({ nodes }: Process, from: FlowNode): Expression[] {
  const reached = new Set([from]);
  for (const { outgoing } of reached) {
    for (const next of outgoing.map(({ targetId }) => nodes.get(targetId)))
      if (next?.kind.endsWith('Gateway')) reached.add(next);
  }
  return [...reached].flatMap(({ outgoing }) => outgoing.flatMap(({ condition }) => condition ?? []));
}

/** The nodes that a token can pass on its way to the task without having been through it. */
function nodesBefore({ nodes }: Process, task: FlowNode): FlowNode[] {
  const ahead = new Set(
    [...nodes.values()].filter((node) => node.incoming.length === 0 && node.kind !== 'boundaryEvent'),
  );
  for (const node of ahead) {
    if (node === task) continue;
    const next = [
      ...node.outgoing.map(({ targetId }) => nodes.get(targetId)),
      ...(isActivity(node) ? node.boundaryEvents : []),
    ];
    for (const each of next) if (each) ahead.add(each);
  }
  const behind = new Set([task]);
  for (const node of behind) {
    const ids = [
      ...node.incoming.map(({ sourceId }) => sourceId),
      'attachedToId' in node ? node.attachedToId : undefined,
      node.parentId,
    ];
    for (const previous of ids.map((id) => nodes.get(id ?? ''))) if (previous) behind.add(previous);
  }
  return [...behind].filter((node) => node !== task && ahead.has(node));
}

/** The variables that exist before the task is done, as far as the diagram shows. */
function givenTo(process: Process, task: FlowNode): Set<string> {
  const given = [FACTS_NAME, 'loopCounter'];
  const read: Source[] = [];
  for (const node of [task, ...nodesBefore(process, task)]) {
    read.push(...node.inputs.map(({ source }) => source));
    if (isActivity(node) && node.loop?.kind === 'multiInstance')
      given.push(node.loop.inputElement ?? '', node.loop.output?.collection ?? '');
    if (node === task) continue;
    given.push(...node.outputs.map(({ target }) => target[0]), 'resultVariable' in node ? node.resultVariable : '');
  }
  if (task.kind === 'userTask') {
    given.push(...(task.approval?.evidence.map(rootOf) ?? []));
    const { assignee, candidateUsers, candidateGroups } = task.assignment;
    read.push(assignee, candidateUsers, candidateGroups, task.dueDate, task.followUpDate, task.priority);
  }
  read.push(process.root.label?.title);
  return new Set([...given, ...readingsIn(read).map(({ path }) => path[0])]);
}

function fieldOf(name: string, readings: VariableReading[]): Field {
  const type = readings.find((reading) => reading.type)?.type;
  const options = [...new Set(readings.flatMap(({ texts }) => texts))];
  // With one text to compare with, the other answers are unknown, so it stays free text.
  return { name, ...(type && { type }), ...(type === 'string' && options.length > 1 && { options }) };
}

/** What a task shows and what it must answer, from its mappings and from the conditions that follow it. */
export function taskOutline(process: Process, elementId: string): TaskOutline {
  const task = process.nodes.get(elementId);
  if (!task) return { reads: [], writes: [] };
  const loop = isActivity(task) && task.loop?.kind === 'multiInstance' ? task.loop : undefined;
  const tested = conditionsAfter(process, task).flatMap((condition) => readingsOf(condition, 'condition'));
  // A plain copy is answered in the way that its target is tested.
  const mapped = task.outputs.flatMap(({ source, target }) =>
    readingsIn([source]).flatMap((reading) => [
      reading,
      ...tested
        .filter(({ path }) => reading.isWhole && path.join('.') === target.join('.'))
        .map((test) => ({ ...test, path: reading.path })),
    ]),
  );
  const gathered = readingsIn([loop?.output?.element]);
  const given = givenTo(process, task);
  const byName = new Map<string, VariableReading[]>();
  for (const reading of task.outputs.length > 0 ? mapped : [...gathered, ...tested]) {
    const name = reading.path.join('.');
    if (!given.has(reading.path[0]) && !reading.isInFilter) byName.set(name, [...(byName.get(name) ?? []), reading]);
  }
  return {
    reads: [...new Set(task.inputs.map(({ target }) => target.join('.')))],
    writes: [...byName].map(([name, readings]) => fieldOf(name, readings)),
  };
}
