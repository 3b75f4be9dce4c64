import { isActivity, type Process } from '@millrace/bpmn';
import { elementsOf } from './checks.ts';
import type { HistoryEntry } from './scenario-host.ts';

/** What no scenario reached in one process of one file. */
export interface ProcessCoverage {
  file: string;
  process: string;
  elements: { total: number; unreached: string[] };
  flows: { total: number; unreached: string[] };
}

export interface DeployedProcess {
  file: string;
  process: Process;
}

/** A compensation boundary event never holds a token: it is reached when its activity is undone. */
function compensationEventsOf({ nodes }: Process, history: HistoryEntry[]): string[] {
  return elementsOf(history, 'SnapshotRestored')
    .flatMap((id) => nodes.get(id) ?? [])
    .flatMap((node) => (isActivity(node) ? node.boundaryEvents : []))
    .filter(({ triggers }) => triggers.some(({ kind }) => kind === 'compensation'))
    .map(({ id }) => id);
}

/** Adds up, over many scenarios, the elements and flows that were reached. */
export class Coverage {
  private readonly byProcess = new Map<string, DeployedProcess & { reached: Set<string> }>();

  add({ file, process }: DeployedProcess, history: HistoryEntry[] = []): void {
    const key = JSON.stringify([file, process.id]);
    const entry = this.byProcess.get(key) ?? { file, process, reached: new Set<string>() };
    this.byProcess.set(key, entry);
    for (const id of elementsOf(history, 'ElementEntered', 'LoopEntered', 'FlowTaken')) entry.reached.add(id);
    for (const id of compensationEventsOf(process, history)) entry.reached.add(id);
  }

  summary(): ProcessCoverage[] {
    return [...this.byProcess.values()].map(({ file, process, reached }) => {
      const tally = (ids: string[]): ProcessCoverage['flows'] => ({
        total: ids.length,
        unreached: ids.filter((id) => !reached.has(id)),
      });
      const elements = [...process.nodes.keys()].filter((id) => id !== process.root.id);
      return { file, process: process.id, elements: tally(elements), flows: tally([...process.flows.keys()]) };
    });
  }
}
