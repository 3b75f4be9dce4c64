import type { HistoryEvent, Json, QueryOf, TimelineEvent, Variables } from '@millrace/api';
import type { Event } from '@millrace/engine';
import { historyEventOf } from '../workflows/history-reader.ts';
import { Abridger } from './abridge.ts';
import { EVENT_WEIGHTS } from './event-weights.ts';
import type { Finder } from './excerpt.ts';
import type { Replay } from './replay.ts';

type Wanted = Pick<QueryOf<'getInstanceTimeline'>, 'show' | 'elementId'>;

/** A person's command, or an operator's program's. Those have a reason. */
const isByHand = ({ entry: { command } }: Replay): boolean =>
  command.reason !== undefined ? command.type !== 'Start' : command.type.endsWith('Task');

/** Some events of a type tell the story, and others of the same type only keep the books. */
function isRoutine({ event, subject, process }: Replay): boolean {
  switch (event.type) {
    case 'TimerArmed':
      return event.purpose !== undefined;
    case 'TimerFired':
      return event.purpose === 'backOff' || event.purpose === 'reminder';
    case 'EffectChanged':
      return ['intended', 'submitted', 'applied', 'compensated'].includes(event.state);
    case 'VariablesSet':
      return Object.hasOwn(event.variables, 'loopCounter');
    case 'ElementTerminated':
      return subject?.role === 'step' && process.nodes.get(event.elementId)?.kind === 'eventBasedGateway';
    default:
      return false;
  }
}

const isProblem = (event: Event): boolean =>
  EVENT_WEIGHTS[event.type] === 'problem' ||
  (event.type === 'EffectChanged' && (event.state === 'unknown' || event.state === 'partial')) ||
  ((event.type === 'InstanceEnded' || event.type === 'ChildEnded') &&
    !['completed', 'continued'].includes(event.status));

const concerns = (event: Event, elementId: string): boolean =>
  ('elementId' in event && event.elementId === elementId) || ('setBy' in event && event.setBy === elementId);

/** A sentence names each variable, tested flow and change, so none is left out because another is long. */
function abridgeField(abridger: Abridger, name: string, value: Json): Json {
  if (name === 'variables') return abridger.members(value as Variables);
  if (name !== 'conditions' && name !== 'changes') return abridger.of(value);
  return abridger.first(value as Variables[]).map((item) => abridger.members(item));
}

function itemAt(executionId: string, replay: Replay): () => TimelineEvent {
  const { event, entry, number, index } = replay;
  const { version } = replay.state.identity.definition;
  const iteration = replay.iterationOf(replay.subject);
  return () => {
    const abridger = new Abridger();
    const { command, ...whole } = historyEventOf(executionId, number, { ...entry, event });
    const fields = Object.entries(whole).map(([name, value]) => [name, abridgeField(abridger, name, value as Json)]);
    const shown = { ...Object.fromEntries(fields), command } as HistoryEvent;
    return { event: shown, version, ...iteration, ...abridger.note, commandStart: number - index };
  };
}

export function timelineFinder(executionId: string, { show = 'main', elementId }: Wanted): Finder<TimelineEvent> {
  /** The elements whose present visit another event of this command has told of. */
  const told = new Set<string>();
  const isMain = (replay: Replay): boolean => {
    const { event, index } = replay;
    if (index === 0) told.clear();
    if (event.type === 'ElementCompleted') {
      const node = replay.process.nodes.get(event.elementId);
      const isSilent = node?.kind === 'startEvent' || node?.kind.endsWith('Gateway');
      return !told.delete(event.elementId) && !isSilent;
    }
    // No tested condition names a default flow.
    if (event.type === 'FlowTaken') return replay.process.flows.get(event.elementId)?.isDefault === true;
    if (EVENT_WEIGHTS[event.type] === 'outcome' && 'elementId' in event) told.add(event.elementId);
    return EVENT_WEIGHTS[event.type] !== 'detail' && !isRoutine(replay);
  };
  /** Nobody's action is left out, whatever events it had. */
  const isOnlyTrace = (replay: Replay): boolean =>
    replay.index === 0 && isByHand(replay) && replay.entry.events.every(({ type }) => EVENT_WEIGHTS[type] === 'detail');
  const tests: Record<typeof show, (replay: Replay) => boolean> = {
    all: () => true,
    main: (replay) => isMain(replay) || isOnlyTrace(replay),
    people: (replay) => isByHand(replay) && tests.main(replay),
    problems: ({ event }) => isProblem(event),
  };
  return (replay) =>
    tests[show](replay) && (elementId === undefined || concerns(replay.event, elementId))
      ? () => itemAt(executionId, replay)
      : undefined;
}
