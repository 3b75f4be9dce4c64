import { jobOf, type Dynamic, type FlowNode } from '@millrace/bpmn';
import type { DiagramNames } from '@millrace/sdk';
import type { ProcessInFile } from './read-processes.ts';

export type NameKind = keyof DiagramNames | 'statusJobType';

/** A name that only a running instance knows. */
export interface ComputedName {
  file: string;
  elementId: string;
  kind: NameKind;
  expression: string;
}

export interface FoundNames {
  /** Each list is sorted, and has no repeats. */
  names: Record<NameKind, string[]>;
  computed: ComputedName[];
}

function* namesAt(node: FlowNode): Generator<[NameKind, Dynamic | undefined]> {
  if (node.kind === 'process') yield ['processId', node.id];
  const job = jobOf(node);
  yield ['jobType', job?.type];
  yield ['statusJobType', job?.effect?.statusJobType];
  for (const { type } of [...node.startListeners, ...node.endListeners]) yield ['jobType', type];
  for (const trigger of 'triggers' in node ? node.triggers : []) {
    if (trigger.kind === 'message') yield ['messageName', trigger.name];
    if (trigger.kind === 'signal') yield ['signalName', trigger.name];
    if (trigger.kind === 'error') yield ['errorCode', trigger.code];
  }
  for (const result of 'results' in node ? node.results : []) {
    if (result.kind === 'signal') yield ['signalName', result.name];
    if (result.kind === 'error') yield ['errorCode', result.code];
  }
}

/** Modellers often write a plain name as an expression: `="charge-card"`. */
const constantOf = (source: string): string | undefined => /^\s*"([^"\\]*)"\s*$/.exec(source)?.[1];

export function findNames(processes: ProcessInFile[]): FoundNames {
  const names: FoundNames['names'] = {
    processId: [],
    jobType: [],
    statusJobType: [],
    messageName: [],
    signalName: [],
    errorCode: [],
  };
  const computed: ComputedName[] = [];
  for (const { file, process } of processes) {
    for (const node of process.nodes.values()) {
      for (const [kind, value] of namesAt(node)) {
        const name = typeof value === 'object' ? constantOf(value.source) : value;
        if (name !== undefined) names[kind].push(name);
        else if (typeof value === 'object') computed.push({ file, elementId: node.id, kind, expression: value.source });
      }
    }
  }
  names.jobType = names.jobType.concat(names.statusJobType);
  for (const kind of Object.keys(names) as NameKind[]) names[kind] = [...new Set(names[kind])].toSorted();
  return { names, computed };
}
