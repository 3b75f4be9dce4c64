import { undoingOf } from '../effects/ledger.ts';
import type { Event } from '../events.ts';
import { evolve, type Recorded } from '../evolve/evolve.ts';
import { pathOf } from '../run/operation-key.ts';
import { effectOf, type EffectState } from '../state/effects.ts';
import { activationOf, findWait, openWaits, type InstanceState } from '../state/instance.ts';
import type { JobWait } from '../state/waits.ts';

export type DeedState = EffectState | 'open' | 'done' | 'undone';

/** A job or a call that was open at the point of a reset, or came after it. */
export interface Deed {
  elementId: string;
  operationKey: string;
  path: string;
  state: DeedState;
  since: number;
  effect?: number;
  compensates?: string;
  /** It is a call, and its workflow was told to undo its work. Nothing here says whether it did. */
  isCanceled?: true;
}

export const mayStand = ({ state }: Deed): boolean => ['submitted', 'applied', 'partial', 'unknown'].includes(state);

/** A compensation handler that began after the point. */
export interface Undoing {
  elementId: string;
  operationKey: string;
  path: string;
  /** The event at which its step was done. */
  record: number;
  isFinished: boolean;
}

type Opened = Pick<
  JobWait,
  'activation' | 'elementId' | 'operationKey' | 'since' | 'effect' | 'compensates' | 'asksAbout'
>;

/** What a run went on to do after the point to which it is reset. */
export class Sequel {
  /** By operation key. */
  readonly deeds = new Map<string, Deed>();
  readonly undoings = new Map<string, Undoing>();
  /** The names of the messages that it took, and that a run from that point does not have. */
  readonly messages = new Set<string>();
  /** At the end of the history. */
  readonly state: InstanceState;
  private readonly point: number;

  /** `state` is that at the point. It is changed in place. */
  constructor(state: InstanceState, rest: Recorded[]) {
    this.state = state;
    this.point = state.events;
    for (const job of openWaits(state, 'job')) {
      // An earlier reset has restarted the job's wait, but its key is as old as its effect.
      const { since } = job.effect === undefined ? job : effectOf(state, job.effect);
      if (!job.interrupted) this.addDeed({ ...job, since });
    }
    for (const { at, events } of rest) {
      for (const event of events) {
        this.note(event, at);
        evolve(state, event, at);
      }
    }
    for (const deed of this.deeds.values())
      if (deed.effect !== undefined) deed.state = effectOf(state, deed.effect).state;
  }

  private addDeed(job: Opened): void {
    const { elementId, operationKey, since, effect, compensates } = job;
    if (job.asksAbout !== undefined) return;
    const path = pathOf(this.state, activationOf(this.state, job.activation));
    this.deeds.set(operationKey, { elementId, operationKey, path, state: 'open', since, effect, compensates });
  }

  private update(operationKey: string | undefined, changes: Partial<Deed>): void {
    Object.assign(this.deeds.get(operationKey ?? '') ?? {}, changes);
  }

  private noteHandler(scope: number): void {
    const { restores, elementId } = activationOf(this.state, scope);
    if (!restores) return;
    const { operationKey, path, record } = restores;
    this.undoings.set(operationKey, { elementId, operationKey, path, record, isFinished: false });
  }

  private finishUndoing(operationKey: string): void {
    const undoing = this.undoings.get(operationKey);
    if (!undoing) return;
    undoing.isFinished = true;
    const own = this.deeds.get(operationKey);
    // A sub-process's own handler undoes what is inside it. For an effect, the ledger has the last word.
    for (const deed of own ? [own] : this.deeds.values()) {
      if (deed === own || (deed.compensates === undefined && deed.path.startsWith(`${undoing.path}/`)))
        deed.state = 'undone';
    }
  }

  private note(event: Event, at: number): void {
    const { state } = this;
    switch (event.type) {
      case 'JobCreated':
        return this.addDeed({ ...event, since: at });
      case 'JobCompleted':
        return this.update(findWait(state, 'job', event.serial)?.operationKey, { state: 'done' });
      case 'ChildStarted':
        return this.addDeed({
          ...event,
          operationKey: keyOfCall(event),
          since: at,
          ...undoingOf(state, activationOf(state, event.activation)),
        });
      case 'ChildEnded':
        return this.update(keyOfCall(findWait(state, 'child', event.serial)), {
          state: event.undone ? 'undone' : event.status === 'completed' ? 'done' : 'open',
        });
      case 'ChildCanceled':
        return this.update(keyOfCall(event), event.policy === 'cancel' ? { state: 'undone', isCanceled: true } : {});
      case 'ElementEntered':
      case 'LoopEntered':
        return this.noteHandler(event.scope);
      case 'ActivityCompensated':
        return this.finishUndoing(event.operationKey);
      case 'MessageReceived':
        if ((event.kept ?? Infinity) > this.point) this.messages.add(event.name);
        return;
      default:
    }
  }
}

/** A called workflow's id ends with the key of its call. */
export const keyOfCall = (child: { workflowId: string } | undefined): string =>
  child?.workflowId.split('-').at(-1) ?? '';
