import type { Process } from '@millrace/bpmn';
import type { JsonObject } from '@millrace/feel';
import type { CommandOf } from '../commands/types.ts';
import type { Caution } from '../events.ts';
import { fold, type Recorded } from '../evolve/evolve.ts';
import { latestKey, renewedKey } from '../run/operation-key.ts';
import { Reading } from '../run/reading.ts';
import { effectCount } from '../state/effects.ts';
import { openWaits, type DefinitionRef, type InstanceState } from '../state/instance.ts';
import { partNames, readPart } from '../state/parts.ts';
import { must } from '../state/records.ts';
import { checkPoint } from './point.ts';
import { keyOfCall, mayStand, Sequel, type Deed, type DeedState } from './sequel.ts';
import { warningsOf } from './warnings.ts';

export interface Repeat {
  elementId: string;
  state: DeedState;
  operationKey: string;
  nextKey: string;
}

export interface ResetPlan {
  /** For a new instance that has been given a copy of the commands that are kept. */
  command: CommandOf<'Reset'>;
  /** For the old run, if it is open. */
  ending: CommandOf<'Terminate'> | undefined;
  /** In the order in which the old run came to them. */
  repeats: Repeat[];
  warnings: Caution[];
}

export interface ResetRequest {
  /** The key of the old run. */
  from: string;
  /** Its whole history, and how many of those commands are kept. */
  history: Recorded[];
  kept: number;
  variables: JsonObject;
  now: number;
}

/** The version that the instance was on after these commands. */
export function definitionAfter(commands: Recorded[]): DefinitionRef {
  const event = commands
    .flatMap(({ events }) => events)
    .findLast((one) => one.type === 'InstanceStarted' || one.type === 'InstanceMigrated');
  return must(event?.type === 'InstanceStarted' ? event.identity.definition : event?.to, 'InstanceStarted event');
}

const isUndone = ({ state, compensates }: Deed): boolean =>
  compensates === undefined && (state === 'compensated' || state === 'undone');

/** Ending the old run cancels these, so they are as good as undone. */
function noteCallsToCancel({ state, deeds }: Sequel, process: Process): void {
  for (const child of openWaits(state, 'child')) {
    const [node, deed] = [process.nodes.get(child.elementId), deeds.get(keyOfCall(child))];
    if (deed && node?.kind === 'callActivity' && node.parentClose === 'cancel')
      Object.assign(deed, { state: 'undone', isCanceled: true });
  }
}

/**
 * A step that was undone must act anew, so it gets a new key, and so does its handler, which may have to undo it again.
 * Every other step keeps its key, by which its receiver knows the repeat.
 */
function renewals({ deeds, undoings, state }: Sequel, run: number): Record<string, string> {
  const undone = [...deeds.values()].filter(isUndone);
  const paths = new Set(
    undone.flatMap(({ path }) => path.split('/').map((_, depth, steps) => steps.slice(0, depth + 1).join('/'))),
  );
  const handlers = [...deeds.values()].filter(({ compensates = '' }) =>
    paths.has(undoings.get(compensates)?.path ?? 'none'),
  );
  const renewed = { ...state.reset?.renewed };
  for (const { operationKey } of [...undone, ...handlers]) renewed[operationKey] ??= renewedKey(operationKey, run);
  return renewed;
}

/** The old run has the last word on the steps that it came to. Of the others, it knows what it was told. */
const standingAfter = ({ deeds, state }: Sequel): string[] => [
  ...(state.reset?.standing ?? []).filter((key) => !deeds.has(key)),
  ...[...deeds.values()].filter(mayStand).map(({ operationKey }) => operationKey),
];

const untakenSince = (last: InstanceState, point: number): CommandOf<'Reset'>['messages'] =>
  (last.inbox ?? [])
    .filter(({ id }) => id > point)
    .map(({ id, name }) => ({ name, variables: readPart(last, partNames.message(id)) as JsonObject }));

/** `process` is the version at the point, and `latest` the one at the end. It throws `Rejected` for a point that will not do. */
export function planReset(
  { from, history, kept: count, variables, now }: ResetRequest,
  process: Process,
  latest: Process,
): ResetPlan {
  const foldKept = (): InstanceState => must(fold(history.slice(0, count)), 'history');
  const kept = new Reading(process, foldKept());
  checkPoint(kept);
  const sequel = new Sequel(foldKept(), history.slice(count));
  noteCallsToCancel(sequel, latest);
  const { state: last, deeds } = sequel;
  const [wasOpen, run] = [last.status === 'running', last.identity.run + 1];
  const renewed = renewals(sequel, run);
  const open = new Set(openWaits(kept.state, 'job').map(({ operationKey }) => operationKey));
  const again = [...deeds.values()].filter(
    ({ compensates, operationKey }) => compensates === undefined || open.has(operationKey),
  );
  const repeats = again.map(({ elementId, state, operationKey }) => ({
    elementId,
    state,
    operationKey,
    nextKey: latestKey(renewed, operationKey),
  }));
  const warnings = warningsOf(kept, sequel, now);
  const standing = standingAfter(sequel);
  return {
    command: {
      type: 'Reset',
      origin: {
        from,
        toEvent: kept.state.events,
        run,
        wasOpen,
        keyRun: last.reset?.keyRun ?? last.identity.run,
        // The lock on a start key is let go when a run ends, and another workflow may hold it by now.
        ...(wasOpen && last.identity.startKey !== undefined && { startKey: last.identity.startKey }),
        ...(Object.keys(renewed).length > 0 && { renewed }),
        ...(standing.length > 0 && { standing }),
        ...(warnings.length > 0 && { warnings }),
      },
      messages: untakenSince(last, kept.state.events),
      variables,
    },
    ending: wasOpen ? { type: 'Terminate', byReset: { keptEffects: effectCount(kept.state) } } : undefined,
    repeats: [...new Map(repeats.map((repeat) => [repeat.nextKey, repeat])).values()],
    warnings,
  };
}
