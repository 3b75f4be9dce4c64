import type { Dynamic, FlowNode, Process } from '@millrace/bpmn';
import { readResources, type ResourceReading } from '@millrace/engine';
import type { FormSchema } from '@millrace/forms';
import type { Fault, Missing, Names, Place, SourceFile } from '../snapshot.ts';

type Need = { what: Missing['what'] | 'signal'; id: Dynamic };

export const nameOf = ({ id, name }: { id: string; name?: string }): string =>
  name?.replaceAll(/\s+/g, ' ').trim() || id;

/** Where two files use one id, the earlier wins. */
export function namesIn(readings: ResourceReading[]): Names {
  const named = readings
    .flatMap(({ processes }) => processes)
    .flatMap((process) => [process, ...process.nodes.values(), ...process.flows.values()]);
  return new Map(named.toReversed().map((each) => [each.id, nameOf(each)]));
}

function needsOf(node: FlowNode): Need[] {
  if (node.kind === 'callActivity') return [{ what: 'process', id: node.processId }];
  if (node.kind === 'decisionTask') return [{ what: 'decision', id: node.decisionId }];
  if ('form' in node && node.form) return [{ what: 'form', id: node.form.id }];
  const results = 'results' in node ? node.results : [];
  return results.flatMap((result) => (result.kind === 'signal' ? [{ what: 'signal', id: result.name }] : []));
}

function idsIn({ processes, decisions, forms }: ResourceReading, what: Need['what']): Dynamic[] {
  if (what !== 'signal') return { process: processes, decision: decisions, form: forms }[what].map(({ id }) => id);
  const triggers = processes.flatMap(({ root }) => root.startEvents).flatMap((event) => event.triggers);
  return triggers.flatMap((trigger) => (trigger.kind === 'signal' ? [trigger.name] : []));
}

/** A diagram and the files that it needs. A draft elsewhere in the project neither blocks its run nor joins in. */
export class Sources {
  /** The diagram comes first. */
  readonly files: SourceFile[];
  readonly readings: ResourceReading[];
  readonly missing: Missing[] = [];
  readonly faults: Fault[];
  readonly names: Names;
  private readonly homes = new Map<string, string>();

  constructor(project: SourceFile[], diagram: string, now: number) {
    const deployable = project.filter(({ kind }) => kind !== 'scenario');
    const all = readResources(deployable, now);
    const needed = this.gather(all, diagram, deployable);
    this.files = needed.flatMap(({ name }) => deployable.filter((file) => file.name === name));
    // Two files may share an id, which is a fault only if both are needed.
    this.readings = needed.length === all.length ? needed : readResources(this.files, now);
    this.faults = this.readings.flatMap(({ name: file, problems }) =>
      problems
        .filter(({ severity }) => severity === 'error')
        .map(({ code, message, elementId }) => ({ file, code, message, elementId })),
    );
    this.names = namesIn(this.readings);
    for (const { name, processes } of this.readings) for (const { id } of processes) this.homes.set(id, name);
  }

  get processes(): Process[] {
    return this.readings.flatMap(({ processes }) => processes);
  }

  placeOf(process: Process, elementId: string): Place {
    const node = process.nodes.get(elementId);
    // An event is often drawn without a label, and is then known by what it belongs to.
    const ownerId =
      node &&
      !node.name &&
      ('attachedToId' in node && node.attachedToId ? node.attachedToId : node.kind === 'startEvent' && node.parentId);
    const id = ownerId || elementId;
    const found = id === process.root.id ? process : process.nodes.get(id);
    const named = found?.name ? found : node;
    return { file: this.homes.get(process.id) ?? '', elementId, name: nameOf(named ?? { id: elementId }) };
  }

  formOf(node: FlowNode | undefined): FormSchema | undefined {
    if (!node || !('form' in node) || !node.form) return node && 'embeddedForm' in node ? node.embeddedForm : undefined;
    const { id } = node.form;
    const reading = this.readings.find(({ forms }) => forms.some((form) => form.id === id));
    const file = this.files.find(({ name }) => name === reading?.name);
    return file && (JSON.parse(file.content.replace(/^\ufeff/, '')) as FormSchema);
  }

  private gather(all: ResourceReading[], diagram: string, files: SourceFile[]): ResourceReading[] {
    const needed = new Set(all.filter(({ name }) => name === diagram));
    const isDmn = ({ name }: ResourceReading): boolean =>
      files.some((file) => file.name === name && file.kind === 'dmn');
    for (const reading of needed) {
      if (reading.imports) for (const other of all.filter(isDmn)) needed.add(other);
      for (const node of reading.processes.flatMap(({ nodes }) => [...nodes.values()])) {
        for (const need of needsOf(node)) {
          const found = providersOf(need, all, needed);
          for (const provider of found) needed.add(provider);
          if (found.length > 0 || need.what === 'signal' || typeof need.id !== 'string') continue;
          this.missing.push({
            file: reading.name,
            elementId: node.id,
            name: nameOf(node),
            what: need.what,
            id: need.id,
          });
        }
      }
    }
    return [...needed];
  }
}

/** An id that a formula gives could be any, so every sound file of that kind comes along. */
function providersOf({ what, id }: Need, all: ResourceReading[], needed: Set<ResourceReading>): ResourceReading[] {
  if (typeof id !== 'string') {
    return all.filter(
      (one) => idsIn(one, what).length > 0 && one.problems.every(({ severity }) => severity !== 'error'),
    );
  }
  const found = all.filter((reading) => idsIn(reading, what).includes(id));
  const known = found.filter((reading) => needed.has(reading));
  return what === 'signal' || known.length === 0 ? found : known;
}
