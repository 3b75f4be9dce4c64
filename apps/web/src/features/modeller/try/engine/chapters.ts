import type { Process, SequenceFlow } from '@millrace/bpmn';
import type { Chapter, Happening, Place } from '../snapshot.ts';
import type { Entry, Session } from './session.ts';
import { nameOf, type Sources } from './sources.ts';

const KEPT_AT_EACH_END = 15;

/** A flow is known by its label, or else by where it leads. */
const pathOf = ({ nodes }: Process, flow: SequenceFlow): string =>
  nameOf(flow.name ? flow : (nodes.get(flow.targetId) ?? flow));

/** The flows that an element took, once its conditions were tested by the entry at `index`. */
function takenAfter(entries: Entry[], index: number, elementId: string): string[] {
  const taken: string[] = [];
  for (let at = index + 1, entry = entries[at]; entry; entry = entries[++at]) {
    const { process, event } = entry;
    if (event.type === 'ElementEntered' || event.type === 'ConditionsTested') break;
    const flow = event.type === 'FlowTaken' ? process.flows.get(event.elementId) : undefined;
    if (flow?.sourceId === elementId) taken.push(pathOf(process, flow));
  }
  return taken;
}

function happeningOf(sources: Sources, { process, event }: Entry, index: number, all: Entry[]): Happening | undefined {
  const at = (elementId: string): Place => sources.placeOf(process, elementId);
  switch (event.type) {
    case 'InstanceStarted':
      return { ...at(process.root.id), kind: 'started' };
    case 'InstanceEnded':
      return { ...at(process.root.id), kind: 'ended', status: event.status };
    case 'ElementEntered': {
      const node = process.nodes.get(event.elementId);
      return node?.kind === 'endEvent' && node.name ? { ...at(node.id), kind: 'reached' } : undefined;
    }
    case 'ElementTerminated':
      return event.elementId === process.root.id ? undefined : { ...at(event.elementId), kind: 'interrupted' };
    case 'TimerFired':
      return event.purpose ? undefined : { ...at(event.elementId), kind: 'timer' };
    case 'MessageReceived':
    case 'SignalReceived':
      return { ...at(event.elementId), kind: 'received', what: event.name };
    case 'ThrowCaught':
      return { ...at(event.caughtBy), kind: 'caught', code: event.thrown.code };
    case 'JobFailed':
      return event.next === 'backingOff' || event.timeout
        ? { ...at(event.elementId), kind: 'attemptFailed', message: event.message }
        : undefined;
    case 'IncidentRaised':
      return { ...at(event.elementId), kind: 'incident', message: event.message };
    case 'SnapshotRestored':
      return { ...at(event.elementId), kind: 'undoing' };
    case 'ActivityCompensated':
      return { ...at(event.elementId), kind: 'undone' };
    case 'ApprovalLapsed':
      return { ...at(event.elementId), kind: 'lapsed' };
    case 'ConditionsTested': {
      const { elementId, conditions } = event;
      const taken = takenAfter(all, index, elementId);
      return { ...at(elementId), kind: 'tested', conditions, taken };
    }
    case 'DecisionEvaluated':
      return { ...at(event.elementId), kind: 'decided', decisions: event.trace };
    default:
      return undefined;
  }
}

/** The run's story, a chapter for each move. A long one keeps its beginning and its end. */
export function chaptersOf({ sources, entries, moves }: Session): Chapter[] {
  return entries
    .map((chapter, index): Chapter => {
      const all = chapter.flatMap((entry, at) => happeningOf(sources, entry, at, chapter) ?? []);
      const omitted = Math.max(0, all.length - 2 * KEPT_AT_EACH_END);
      return { move: moves[index - 1], happenings: all.toSpliced(KEPT_AT_EACH_END, omitted), omitted };
    })
    .filter(({ move, happenings }) => move ?? happenings.length > 0);
}
