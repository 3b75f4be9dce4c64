import type { Process } from '@millrace/bpmn';
import type { Json } from '@millrace/feel';
import type { Event } from '../events.ts';
import { evolve } from '../evolve/evolve.ts';
import { MAX_SERIAL } from '../limits.ts';
import type { Activation } from '../state/activation.ts';
import type { InstanceState } from '../state/instance.ts';
import type { Step } from '../state/position.ts';
import type { Wait, WaitOwner } from '../state/waits.ts';
import type { Behaviour, Behaviours } from './behaviour.ts';
import type { Context } from './context.ts';
import { Reading } from './reading.ts';

// A few steps can record or compute a great deal, so a command also yields after this much of either.
const BYTES_PER_COMMAND = 4 * 1024 * 1024;
const COSTLY_EVALUATIONS_PER_COMMAND = 10;

function payloadOf(event: Event): unknown {
  if ('variables' in event) return event.variables;
  if ('evidence' in event) return event.evidence;
  if ('values' in event) return event.values;
  if ('value' in event) return event.value;
  return 'trace' in event ? event.trace : undefined;
}

/** The work of one command: the events so far, the state with those applied, and the steps still to take. */
export class Run extends Reading {
  readonly events: Event[] = [];
  readonly agenda: Step[] = [];
  /** Variables set since conditional events were last tested; `all` if that is no longer known. */
  changed: Set<string> | 'all' = new Set();
  /** A person has resolved a limit's incident, which buys this one command. */
  pastLimits = false;
  /** A scope in which this command has opened more elements than may be active at once. */
  crowded: string | undefined;
  costlyEvaluations = 0;
  /** Set while all that runs is being stopped: to be undone by a cancel, or with no undoing at all. */
  ending: 'canceling' | 'atOnce' | undefined;
  /** The rest of the agenda is for another command. */
  mustYield = false;
  /** Works out the answer to the command, once all its steps have been taken. */
  reply: (() => Json) | undefined;
  private payloadBytes = 0;

  readonly context: Context;
  readonly now: number;
  readonly behaviours: Behaviours;

  constructor(process: Process, state: InstanceState, context: Context, behaviours: Behaviours) {
    super(process, state);
    this.context = context;
    this.behaviours = behaviours;
    this.now = Math.max(context.now, state.clock);
  }

  emit(event: Event): void {
    this.context.observe?.(this.state, event, this.now);
    evolve(this.state, event, this.now);
    this.events.push(event);
    const payload = payloadOf(event);
    if (payload !== undefined) this.payloadBytes += JSON.stringify(payload).length;
  }

  get isFull(): boolean {
    return (
      this.mustYield ||
      this.payloadBytes >= BYTES_PER_COMMAND ||
      this.costlyEvaluations >= COSTLY_EVALUATIONS_PER_COMMAND
    );
  }

  /** The id that the activation opened by the next event will have. */
  get nextActivation(): number {
    return this.state.events + 1;
  }

  /** The identity of a wait that the next event opens. */
  newWait(owner: Activation, elementId = owner.elementId): WaitOwner {
    if (this.state.serials + 1 >= MAX_SERIAL) throw new Error('The instance has used up its serials');
    return { serial: this.state.serials + 1, activation: owner.id, elementId };
  }

  isOpen({ id }: Activation): boolean {
    return id in this.state.activations;
  }

  behaviourOf({ role, elementId }: Activation): Behaviour {
    const isEngines = role === 'loop' || role === 'compensation' || role === 'snapshot';
    return this.behaviours[isEngines ? role : this.node(elementId).kind];
  }

  settleLater(activation: number): void {
    this.agenda.push({ kind: 'settle', activation });
  }
}

export const at = ({ id, elementId }: Activation): { activation: number; elementId: string } => ({
  activation: id,
  elementId,
});

export const about = ({ serial, elementId }: Wait): { serial: number; elementId: string } => ({ serial, elementId });
