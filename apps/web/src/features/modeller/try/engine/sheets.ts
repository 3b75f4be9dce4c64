import { isActivity } from '@millrace/bpmn';
import { openWaits, rootVariables } from '@millrace/engine';
import { isSame } from '@millrace/forms';
import type { Instance } from '@millrace/testing';
import type { InstanceShot, Sheet } from '../snapshot.ts';
import type { Entry, Session } from './session.ts';

const MAX_TRIPS = 100;
const MAX_INSTANCES = 100;

/** The innermost visits, and the tokens that lie on a flow before a join. */
function tokensOf({ process, state }: Instance): string[] {
  if (state.status !== 'running') return [];
  return Object.values(state.activations).flatMap(({ role, elementId, tokens = {} }) => [
    ...((role === 'step' || role === 'scope') && elementId !== process.root.id ? [elementId] : []),
    ...Object.entries(tokens).flatMap(([flowId, count]) =>
      Array.from({ length: count }, () => process.flows.get(flowId)?.targetId ?? flowId),
    ),
  ]);
}

function tripsOf(entries: Entry[]): Sheet['trips'] {
  const arrivals = new Map<string, number>();
  const waves = new Map<string, number>();
  for (const { process, event } of entries) {
    const flow = event.type === 'FlowTaken' && process.flows.get(event.elementId);
    if (!flow || waves.has(flow.id) || waves.size >= MAX_TRIPS) continue;
    const source = process.nodes.get(flow.sourceId);
    const around = source && 'attachedToId' in source ? (source.attachedToId ?? source.parentId) : source?.parentId;
    const wave = arrivals.get(flow.sourceId) ?? arrivals.get(around ?? '') ?? 0;
    waves.set(flow.id, wave);
    arrivals.set(flow.targetId, wave + 1);
    // What leaves a sub-process comes after what went on inside it.
    if (source?.parentId !== undefined && source.parentId !== process.root.id) arrivals.set(source.parentId, wave + 1);
  }
  return [...waves].map(([flowId, wave]) => ({ flowId, wave }));
}

function mark({ passed, interrupted, undone }: Sheet, { process, event }: Entry): void {
  if (!('elementId' in event) || event.elementId === process.root.id) return;
  const id = event.elementId;
  if (event.type === 'FlowTaken' || event.type === 'ElementCompleted') {
    passed.add(id);
    interrupted.delete(id);
    undone.delete(id);
  } else if (event.type === 'ElementTerminated') {
    // An end event that throws is cut short by its own error, but the token did get there.
    (process.nodes.get(id)?.kind === 'endEvent' ? passed : interrupted).add(id);
  } else if (event.type === 'ActivityCompensated') {
    undone.add(id);
    const node = process.nodes.get(id);
    for (const { id: eventId, triggers } of node && isActivity(node) ? node.boundaryEvents : []) {
      if (triggers.some(({ kind }) => kind === 'compensation')) passed.add(eventId);
    }
  }
}

/** The diagram that is tried, and each other one that an instance has run in. */
export function sheetsOf({ sources, host, entries, latest, misfit }: Session): Sheet[] {
  return sources.readings.flatMap(({ name: file, processes }, index) => {
    const ids = new Set(misfit ? [] : processes.map(({ id }) => id));
    const isHere = ({ process }: Entry | Instance): boolean => ids.has(process.id);
    const instances = host.instances().filter(isHere);
    if (index > 0 && instances.length === 0) return [];
    const sheet: Sheet = {
      file,
      tokens: new Map(),
      parked: new Set(instances.flatMap(({ state }) => openWaits(state, 'incident').map(({ elementId }) => elementId))),
      faulty: new Set(sources.faults.flatMap((fault) => (fault.file === file && fault.elementId) || [])),
      passed: new Set(),
      interrupted: new Set(),
      undone: new Set(),
      trips: tripsOf(latest.filter(isHere)),
    };
    for (const id of instances.flatMap(tokensOf)) sheet.tokens.set(id, (sheet.tokens.get(id) ?? 0) + 1);
    for (const entry of entries.flat()) if (isHere(entry)) mark(sheet, entry);
    return [sheet];
  });
}

export function instancesOf(session: Session): InstanceShot[] {
  const all = session.host.instances();
  const shown = all.toSpliced(MAX_INSTANCES / 2, Math.max(0, all.length - MAX_INSTANCES));
  return shown.map((instance) => {
    const { key, process, state } = instance;
    const { name, file } = session.sources.placeOf(process, process.root.id);
    const [variables, before] = [rootVariables(state), session.before.get(key)];
    return {
      key,
      name,
      file,
      number: session.numberOf(instance),
      target: session.targetOf(instance),
      status: state.status,
      wasCompensated: state.compensated,
      variables,
      changed: before ? Object.keys(variables).filter((each) => !isSame(before[each], variables[each])) : [],
    };
  });
}
