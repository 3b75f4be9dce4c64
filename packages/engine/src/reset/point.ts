import { Rejected } from '../commands/rejection.ts';
import type { Event } from '../events.ts';
import type { Recorded } from '../evolve/evolve.ts';
import { nameOf } from '../jobs/giving-up.ts';
import { abridge } from '../run/incidents.ts';
import type { Reading } from '../run/reading.ts';
import { openWaits } from '../state/instance.ts';

export interface ResetPoint {
  toEvent?: number;
  toElement?: string;
}

/** A loop is entered once, however many iterations it has. */
function lastEntryOf(events: Event[], elementId: string): number {
  const loops = new Set(events.flatMap((event) => (event.type === 'LoopEntered' ? event.activation : [])));
  const enters = (event: Event): boolean =>
    (event.type === 'LoopEntered' || (event.type === 'ElementEntered' && !loops.has(event.scope))) &&
    event.elementId === elementId;
  const number = events.findLastIndex(enters) + 1;
  if (number > 0) return number;
  const message = `The instance has never been at "${abridge(elementId, 200)}". Check the id against its history.`;
  throw new Rejected('conflict', 'NEVER_ENTERED', message);
}

/** How many commands a reset keeps. Only between two commands is there a state from which to go on. */
export function commandsUpTo(history: Recorded[], { toEvent, toElement = '' }: ResetPoint): number {
  const wanted =
    toEvent ??
    lastEntryOf(
      history.flatMap(({ events }) => events),
      toElement,
    );
  let last = 0;
  for (const [index, { events }] of history.entries()) {
    last += events.length;
    if (last >= wanted) return index + 1;
  }
  throw new Rejected(
    'invalid',
    'NO_SUCH_EVENT',
    `The history has ${last} events, so there is no event ${wanted}. Choose an earlier one.`,
  );
}

/** Another instance's part in what was going on cannot be taken back to that moment. */
export function checkPoint(kept: Reading): void {
  const { state } = kept;
  if (state.status !== 'running') {
    const message = `The instance ran on to its end, at event ${state.events}, without waiting again. Choose an earlier point, or start it anew.`;
    throw new Rejected('conflict', 'RESET_TO_END', message);
  }
  const [[child], [question]] = [openWaits(state, 'child'), openWaits(state, 'question')];
  if (child) {
    const message =
      `At event ${state.events}, the workflow "${child.workflowId}" that ${nameOf(kept, child)} called was running. ` +
      'Choose a point before that call or after it, or reset the called workflow.';
    throw new Rejected('conflict', 'CHILD_RUNNING', message);
  }
  if (question) {
    const message = `At event ${state.events}, ${nameOf(kept, question)} was waiting for an answer from its caller. Choose an earlier point.`;
    throw new Rejected('conflict', 'CALLER_ASKED', message);
  }
}
