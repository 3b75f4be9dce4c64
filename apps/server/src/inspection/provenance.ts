import type { Setter } from '@millrace/api';
import { holds, lineage, type Activation, type Event, type EventOf, type InstanceState } from '@millrace/engine';
import { ENGINE } from '../write-path/orders.ts';
import type { Replay } from './replay.ts';

type Source = Pick<Setter, 'source' | 'by' | 'name'>;

/** Who last set each variable of a scope. */
type Setters = Map<string, Setter>;

/** What has come in for an element, if this event says so. */
function sourceIn(event: Event, sender: string | undefined): Source | undefined {
  switch (event.type) {
    case 'JobCompleted':
    case 'JobThrew':
      return { source: 'job', by: event.worker };
    case 'TaskCompleted':
      return { source: 'task', by: event.by?.name ?? sender };
    case 'MessageReceived':
      return { source: 'message', name: event.name, by: sender };
    case 'SignalReceived':
      return { source: 'signal', name: event.name };
    case 'ChildEnded':
      return { source: 'call' };
    case 'DecisionEvaluated':
      return { source: 'decision', name: event.decisionId };
    case 'IncidentResolved':
      return { source: 'incident', by: event.by?.name ?? sender };
    default:
      return undefined;
  }
}

/** Follows a replay, and knows who or what gave each variable the value that it has. */
export class Provenance {
  /** Of every variable so far, in any scope. */
  readonly names = new Set<string>();
  /** By activation. The engine keeps an activation's object for as long as it is open. */
  private readonly scopes = new WeakMap<Activation, Setters>();
  /** By the number of the undo record: what its step saw. */
  private readonly records = new Map<number, Setters>();
  /** By element, within the present command. */
  private readonly sources = new Map<string, Source>();
  /** The command has done nothing of its own yet, so what is set is its sender's doing. */
  private isByHand = false;

  /** Of the variable that is seen from there. */
  setterOf(state: InstanceState, from: Activation, name: string): Setter | null {
    const holder = lineage(state, from).find((scope) => holds(scope, name));
    return (holder && this.scopes.get(holder)?.get(name)) ?? null;
  }

  note(replay: Replay): void {
    const { event, entry, state, subject } = replay;
    const sender = entry.command.by === ENGINE ? undefined : entry.command.by;
    if (replay.index === 0) {
      this.sources.clear();
      this.isByHand = entry.command.type === 'Modify' || entry.command.type === 'Reset';
    }
    // A reset sets its variables right after its first event.
    if (entry.command.type === 'Reset' && replay.index > 1) this.isByHand = false;
    const source = sourceIn(event, sender);
    if (source && 'elementId' in event) this.sources.set(event.elementId, source);
    switch (event.type) {
      case 'InstanceStarted': {
        const { caller, starter } = event.identity;
        const origin = caller ? { name: caller.workflowId } : { by: starter?.name ?? sender };
        return this.set(state.activations[0], event, { ...replay.moment, source: 'start', ...origin });
      }
      case 'VariablesSet':
        return this.set(subject, event, this.setterFor(replay, event));
      case 'ElementEntered':
      case 'LoopEntered':
        this.isByHand = false;
        // What came in for one visit is not the source of the next one's variables.
        if (!('triggered' in event)) this.sources.delete(event.elementId);
        return;
      case 'ElementCompleted':
      case 'ConditionChanged':
        this.isByHand = false;
        return;
      case 'UndoRecorded':
        if (subject) this.records.set(replay.number, this.seenFrom(state, subject));
        return;
      case 'UndoAmended': {
        const setter = this.setterFor(replay, event);
        for (const name in event.variables) this.records.get(event.record)?.set(name, setter);
        return;
      }
      case 'SnapshotRestored':
        if (subject) this.scopes.set(subject, new Map(this.records.get(event.record)));
        return;
      default:
    }
  }

  private setterFor({ moment, entry }: Replay, event: EventOf<'VariablesSet' | 'UndoAmended'>): Setter {
    const { by, reason } = entry.command;
    const elementId = ('setBy' in event ? event.setBy : undefined) ?? event.elementId;
    if (this.isByHand) return { ...moment, source: 'operator', elementId, by, reason };
    const source = this.sources.get(elementId) ?? { source: 'step' };
    return { ...moment, elementId, ...source, ...(source.source === 'incident' && { reason }) };
  }

  private set(scope: Activation | undefined, { variables }: { variables: object }, setter: Setter): void {
    if (!scope) return;
    const setters = this.scopes.get(scope) ?? new Map<string, Setter>();
    this.scopes.set(scope, setters);
    for (const name in variables) {
      setters.set(name, setter);
      this.names.add(name);
    }
  }

  private seenFrom(state: InstanceState, from: Activation): Setters {
    const outermostFirst = lineage(state, from).toReversed();
    return new Map(outermostFirst.flatMap((scope) => [...(this.scopes.get(scope) ?? [])]));
  }
}
