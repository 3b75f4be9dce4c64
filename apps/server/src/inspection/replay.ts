import type { ScopePlace, Setter } from '@millrace/api';
import type { Process } from '@millrace/bpmn';
import { evolve, lineage, type Activation, type DefinitionRef, type Event, type InstanceState } from '@millrace/engine';
import type { Cause } from '../instances/history.ts';
import { toRfc3339 } from '../time/clock.ts';
import { Provenance } from './provenance.ts';

/** One command and its events. */
export interface Entry {
  at: number;
  command: Cause;
  events: Event[];
}

function subjectOf(state: InstanceState, event: Event): Activation | undefined {
  if ('activation' in event && event.activation !== undefined) return state.activations[event.activation];
  if ('scope' in event) return state.activations[event.scope];
  const wait = 'serial' in event ? state.waits[event.serial ?? 0] : undefined;
  return wait && state.activations[wait.activation];
}

/**
 * Folds a history event by event, as the engine did. Its fields describe the moment just after the latest event, and
 * have a value from the first event on.
 */
export class Replay {
  state!: InstanceState;
  /** The version that the instance is on. */
  process!: Process;
  entry!: Entry;
  event!: Event;
  /** The event's place in its entry. */
  index = 0;
  /** What the event is about. It may have just been closed. */
  subject: Activation | undefined;
  readonly provenance = new Provenance();
  /** The flows from which each activation took its tokens. */
  readonly arrivals = new WeakMap<Activation, string[]>();
  private definitionKey: string | undefined;

  constructor(private readonly processOf: (definition: DefinitionRef) => Promise<Process>) {}

  get number(): number {
    return this.definitionKey === undefined ? 0 : this.state.events;
  }

  get moment(): Pick<Setter, 'event' | 'at' | 'version'> {
    return { event: this.number, at: toRfc3339(this.entry.at), version: this.state.identity.definition.version };
  }

  async play(entries: Entry[], visit: (replay: Replay) => void, until = Infinity): Promise<void> {
    for (const entry of entries) {
      for (const [index, event] of entry.events.entries()) {
        if (this.number >= until) return;
        this.apply(entry, index, event);
        const { definition } = this.state.identity;
        if (definition.key !== this.definitionKey) {
          this.process = await this.processOf(definition);
          this.definitionKey = definition.key;
        }
        this.provenance.note(this);
        visit(this);
      }
    }
  }

  iterationOf(activation: Activation | undefined): Pick<ScopePlace, 'iteration'> {
    const chain = activation ? lineage(this.state, activation) : [];
    const iteration = chain.filter((_, at) => chain[at + 1]?.role === 'loop').map(({ visit }) => visit);
    return iteration.length > 0 ? { iteration: iteration.toReversed() } : {};
  }

  placeOf(scope: Activation): ScopePlace {
    const { id, elementId, role } = scope;
    const isCopy = role === 'snapshot' || role === 'doubt';
    return { id, elementId, ...this.iterationOf(scope), ...(isCopy && { isCopy }) };
  }

  private apply(entry: Entry, index: number, event: Event): void {
    const before = this.number === 0 ? undefined : subjectOf(this.state, event);
    this.state = evolve(this.state, event, entry.at);
    this.subject = before ?? subjectOf(this.state, event);
    if (event.type === 'ElementEntered' && event.from && this.subject) this.arrivals.set(this.subject, event.from);
    this.entry = entry;
    this.index = index;
    this.event = event;
  }
}
