import type { JsonObject } from '@millrace/feel';
import type { CommandOf, InstanceCommand } from '../commands/types.ts';
import type { Event, EventOf, Origin } from '../events.ts';
import { standingEffects } from '../state/effects.ts';
import {
  openWaits,
  type Caller,
  type DefinitionRef,
  type Identity,
  type InstanceState,
  type Status,
} from '../state/instance.ts';
import { partition } from '../state/records.ts';
import { rootVariables } from '../state/variables.ts';

/** An instance by its key, or the latest run of a workflow. */
export type Address = { instanceKey: string } | { workflowId: string };

/** Starts the workflow's next run. It is refused while an earlier run is open. */
export interface StartAction {
  kind: 'start';
  workflowId: string;
  definition: DefinitionRef;
  taskQueue: string;
  variables: JsonObject;
  startEventId?: string;
  caller?: Caller;
  starter?: Identity['starter'];
  startKey?: string;
  priority?: number;
  timeouts?: Identity['timeouts'];
}

export interface CommandAction {
  kind: 'command';
  to: Address;
  command: InstanceCommand;
}

/** A subscription has opened: buffered messages may be waiting for it. */
export interface MatchAction {
  kind: 'match';
  name: string;
  correlationKey: string;
}

/** An instance that a message started has ended, so the next message with that key may start another. */
export interface UnlockAction {
  kind: 'unlock';
  processId: string;
  correlationKey: string;
}

export interface BroadcastAction {
  kind: 'broadcast';
  name: string;
  variables: JsonObject;
  /** The thrower's own later subscriptions came too late for this signal. */
  thrower?: { instanceKey: string; lastSerial: number };
  /** Names the throw, and is the same if it is lost with its database and made again. */
  origin?: string;
}

/** Something that an instance asks of the world outside it. Hosts store these, so they are a format too. */
export type Action = StartAction | CommandAction | MatchAction | UnlockAction | BroadcastAction;

export interface FollowUp {
  /** Names the sender and the receiver. The follow-ups of one lane are carried out in order. */
  lane: string;
  /** The number of the event behind it. With the lane it tells a repeat from a new one. */
  position: number;
  action: Action;
}

const tell = (instanceKey: string, command: InstanceCommand): Action => ({
  kind: 'command',
  to: { instanceKey },
  command,
});

const MAX_NAMED = 10;

/** What the caller must know before it calls again. */
function aftermath(
  state: InstanceState,
  status: Status,
): Pick<CommandOf<'EndChild'>, 'undone' | 'hasEffects' | 'standing'> {
  const standing = standingEffects(state).map((effect) => `"${effect.elementId}" (${effect.state})`);
  if (status === 'completed') return standing.length > 0 || state.callsWithEffects ? { hasEffects: true } : {};
  if (standing.length > 0) return { standing: standing.slice(0, MAX_NAMED) };
  // Without a ledger, only a cancel is known to have undone everything.
  return status !== 'terminated' || (state.ledger && state.compensated) ? { undone: true } : {};
}

function endingActions(state: InstanceState, { status, byCaller, byReset }: EventOf<'InstanceEnded'>): Action[] {
  const { caller, startKey, definition } = state.identity;
  const actions: Action[] = [];
  // The caller and the start lock pass to the next run.
  if (status === 'continued' || byReset) return actions;
  if (caller && !byCaller) {
    const unchanged = new Set(state.unchanged);
    const [, variables] = partition(status === 'completed' ? rootVariables(state) : {}, (name) => unchanged.has(name));
    actions.push(
      tell(caller.instanceKey, {
        type: 'EndChild',
        serial: caller.serial,
        status,
        variables,
        ...aftermath(state, status),
      }),
    );
  }
  if (startKey !== undefined)
    actions.push({ kind: 'unlock', processId: definition.processId, correlationKey: startKey });
  return actions;
}

function actionsOf(instanceKey: string, state: InstanceState, event: Event): Action[] {
  const { caller, workflowId, taskQueue, priority, starter } = state.identity;
  const askCaller = ({ thrown, variables }: EventOf<'CallersAsked' | 'ThrowPassedOn'>, origin: Origin): Action[] =>
    caller
      ? [tell(caller.instanceKey, { type: 'CatchFromChild', serial: caller.serial, thrown, variables, origin })]
      : [];

  switch (event.type) {
    case 'InstanceEnded':
      return endingActions(state, event);
    case 'InstanceReset':
      return openWaits(state, 'subscription').flatMap(({ channel, name, correlationKey }) =>
        channel === 'message' ? [{ kind: 'match', name, correlationKey }] : [],
      );
    case 'Yielded':
      return event.continues ? [tell(instanceKey, { type: 'Continue' })] : [];
    case 'ChildStarted': {
      const { serial, definition, variables, wantsChangesOnly, undoneCalls } = event;
      const self = {
        instanceKey,
        workflowId,
        serial,
        depth: (caller?.depth ?? 0) + 1,
        ...(wantsChangesOnly && { wantsChangesOnly }),
        ...(undoneCalls && { undoneCalls }),
      };
      return [
        {
          kind: 'start',
          workflowId: event.workflowId,
          definition,
          taskQueue,
          variables,
          caller: self,
          ...(starter && { starter }),
          ...(priority !== undefined && { priority }),
        },
      ];
    }
    case 'ChildCanceled': {
      const command = { type: event.policy === 'cancel' ? 'Cancel' : 'Terminate', byCaller: true } as const;
      return event.policy === 'detach' ? [] : [{ kind: 'command', to: { workflowId: event.workflowId }, command }];
    }
    case 'CallersAsked':
      return askCaller(event, { instanceKey, serial: event.serial });
    case 'ThrowPassedOn':
      return askCaller(event, event.origin);
    case 'ThrowAnswered':
      return [
        tell(event.origin.instanceKey, {
          type: 'AnswerThrow',
          serial: event.origin.serial,
          caught: event.caught,
          ends: event.ends,
        }),
      ];
    case 'SubscriptionOpened': {
      const { channel, serial, name, correlationKey } = event;
      return channel === 'message' && state.waits[serial] ? [{ kind: 'match', name, correlationKey }] : [];
    }
    case 'SignalThrown': {
      const { name, variables, lastSerial, operationKey } = event;
      const origin = `${operationKey}.${state.identity.run}`;
      return [{ kind: 'broadcast', name, variables, thrower: { instanceKey, lastSerial }, origin }];
    }
    default:
      return [];
  }
}

function receiverOf(action: Action, position: number, index: number): string {
  if (action.kind === 'start') return action.workflowId;
  if (action.kind === 'command') return 'instanceKey' in action.to ? action.to.instanceKey : action.to.workflowId;
  // Looking for messages needs no order, so each look can go at once.
  return action.kind === 'match' ? `match:${position}${index > 0 ? `.${index}` : ''}` : action.kind;
}

/** What the world outside must do after these events, which are the last that `state` has seen. */
export function followUpsOf(instanceKey: string, state: InstanceState, events: Event[]): FollowUp[] {
  const followUps: FollowUp[] = [];
  let position = state.events - events.length;
  for (const event of events) {
    position++;
    for (const [index, action] of actionsOf(instanceKey, state, event).entries()) {
      followUps.push({ lane: `${instanceKey}>${receiverOf(action, position, index)}`, position, action });
    }
  }
  return followUps;
}

/** What to do when a start is refused: a caller must hear of it, and a start lock must be let go. */
export function afterRefusedStart({ caller, startKey, definition }: StartAction, fault?: string): Action | undefined {
  if (caller)
    return tell(caller.instanceKey, {
      type: 'EndChild',
      serial: caller.serial,
      status: 'refused',
      variables: {},
      ...(fault !== undefined && { fault }),
    });
  return startKey === undefined
    ? undefined
    : { kind: 'unlock', processId: definition.processId, correlationKey: startKey };
}

/** What to do when a command is refused: a token that asked its callers about an error must not wait for ever. */
export function afterRefusedCommand({ command }: CommandAction): Action | undefined {
  if (command.type !== 'CatchFromChild') return undefined;
  return tell(command.origin.instanceKey, { type: 'AnswerThrow', serial: command.origin.serial, caught: false });
}

/** The serials of the waits that these events opened, changed or closed. */
export function touchedSerials(events: Event[]): number[] {
  return events.flatMap((event) => ('serial' in event && event.serial !== undefined ? [event.serial] : []));
}
