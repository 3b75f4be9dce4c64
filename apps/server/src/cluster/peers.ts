import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { Injectable } from '@nestjs/common';
import { digestOf } from '../storage/hashes.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';

/** Only a node that is `working` is given a share. One that is `gone` has made its last commit. */
export type Presence = 'working' | 'resting' | 'gone';

/** Of the work that is dealt into `count` heaps, this node's is number `index`. */
export interface Share {
  index: number;
  count: number;
}

/** A node that has company speaks at least once a second. */
export const SILENCE_MS = 3000;
/** Work that is left undone passes to the next node this often, so that one which only seems well cannot keep it. */
export const TURN_MS = 5000;

/**
 * The other nodes, as this one has lately heard them. Each node works out its own share from that. They need not agree:
 * whatever two of them do has the effect of once, and whatever none does comes round to each in turn.
 */
@Injectable()
export class Peers extends EventEmitter<{ change: [Presence] }> {
  readonly ownId: string = randomUUID();
  private readonly others = new Map<string, { presence: Presence; heardAt: number }>();
  private workedAt = performance.now();

  constructor(
    private readonly clock: Clock,
    private readonly shutdown: Shutdown,
  ) {
    super();
  }

  get ownPresence(): Presence {
    return this.shutdown.signal.aborted || performance.now() - this.workedAt > SILENCE_MS ? 'resting' : 'working';
  }

  get isAlone(): boolean {
    this.forgetSilent();
    return this.others.size === 0;
  }

  /** The ids of the nodes that share the work, in order. A node always counts itself. */
  working(): string[] {
    this.forgetSilent();
    const ids = [...this.others].flatMap(([id, { presence }]) => (presence === 'working' ? [id] : []));
    return [this.ownId, ...ids].sort();
  }

  /** This node has just looked for what is due. One that stops doing so gives up its share. */
  noteWork(): void {
    this.workedAt = performance.now();
  }

  /** True if the node is new to this one. */
  hear(id: string, presence: Presence): boolean {
    this.forgetSilent();
    const before = this.others.get(id)?.presence;
    if (presence === 'gone') this.others.delete(id);
    else this.others.set(id, { presence, heardAt: performance.now() });
    if (presence !== before) this.emit('change', presence);
    return before === undefined && presence !== 'gone';
  }

  /** Whoever moves a test clock must do all that falls due, and turns would never pass. */
  share(): Share {
    const ids = this.clock.isStopped ? [this.ownId] : this.working();
    return { index: ids.indexOf(this.ownId), count: ids.length };
  }

  /** Whether the work of this name is this node's now. It passes to the next node every `turnMs`. */
  hasTurn(name: string, turnMs: number = TURN_MS): boolean {
    const { index, count } = this.share();
    return count === 1 || (digestOf(name).readUInt32BE() + Math.floor(this.clock.now() / turnMs)) % count === index;
  }

  private forgetSilent(): void {
    for (const [id, { heardAt }] of this.others) if (performance.now() - heardAt > SILENCE_MS) this.others.delete(id);
  }
}
