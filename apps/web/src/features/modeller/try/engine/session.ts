import type { Process } from '@millrace/bpmn';
import { decide, rootVariables, type Event } from '@millrace/engine';
import type { JsonObject } from '@millrace/feel';
import { MemoryHost, performStep, Refusal, scenarioHostOn, type Instance, type Target } from '@millrace/testing';
import type { Misfit, Move } from '../snapshot.ts';
import type { Sources } from './sources.ts';

/** For one move. A loop that goes round a thousand times stays well within both. */
const MAX_EVENTS = 50_000;
const MAX_COMMANDS = 5000;
const LOOP_ELEMENTS = 5;

export interface Entry {
  instanceKey: string;
  process: Process;
  event: Event;
}

/** One engine in memory, and the moves that were made on it. */
export class Session {
  readonly host: MemoryHost;
  readonly moves: Move[] = [];
  /** The events of the deployment, and then those of each move, in their order across all instances. */
  readonly entries: Entry[][] = [[]];
  /** Each instance's variables as they were before the last move. */
  before = new Map<string, JsonObject>();
  /** If the deployment alone sets off a run without end. */
  readonly misfit?: Misfit;

  constructor(
    readonly sources: Sources,
    clock: string,
  ) {
    this.host = new MemoryHost({ clock, maxCommands: MAX_COMMANDS, decide: this.decide });
    try {
      if (sources.faults.length === 0) this.host.deploy(sources.files);
    } catch (error) {
      this.misfit = this.misfitOf(error);
    }
  }

  /** After a misfit the engine may be left halfway through the move: use a new session. */
  async make(move: Move): Promise<Misfit | undefined> {
    this.before = new Map(this.host.instances().map(({ key, state }) => [key, structuredClone(rootVariables(state))]));
    this.entries.push([]);
    try {
      // The engine keeps the values that it is given, and may change them in place.
      await performStep(scenarioHostOn(this.host), structuredClone(move));
      this.moves.push(move);
      return undefined;
    } catch (error) {
      return this.misfitOf(error);
    }
  }

  get latest(): Entry[] {
    return this.entries.at(-1) ?? [];
  }

  numberOf(instance: Instance): number {
    return (
      this.host
        .instances()
        .filter(({ process }) => process.id === instance.process.id)
        .indexOf(instance) + 1
    );
  }

  /** How a scenario names the instance. */
  targetOf(instance: Instance): Target {
    if (this.host.instances()[0] === instance) return {};
    const nth = this.numberOf(instance);
    return { process: instance.process.id, ...(nth > 1 && { nth }) };
  }

  private readonly decide: typeof decide = (process, state, command, context) => {
    const { latest } = this;
    if (latest.length > MAX_EVENTS) throw this.host.neverQuiet();
    const decided = decide(process, state, command, context);
    const events = 'events' in decided ? decided.events : [];
    for (const event of events) latest.push({ instanceKey: context.instanceKey, process, event });
    return decided;
  };

  private misfitOf(error: unknown): Misfit {
    const message = error instanceof Error ? error.message : String(error);
    if (!(error instanceof Refusal)) return { message };
    return { code: error.code, message, ...(error.code === 'NEVER_QUIET' && { loop: this.busiest() }) };
  }

  private busiest(): string[] {
    const visits = new Map<string, number>();
    for (const { event } of this.latest) {
      if (event.type === 'ElementEntered') visits.set(event.elementId, (visits.get(event.elementId) ?? 0) + 1);
    }
    const most = Math.max(...visits.values());
    return [...visits].flatMap(([id, count]) => (count > most / 4 ? [id] : [])).slice(0, LOOP_ELEMENTS);
  }
}
