import { fold, PartsNeeded, Rejected, type Accepted, type InstanceState } from '@millrace/engine';
import type { Json } from '@millrace/feel';
import { statement, type Sql } from '../database/sql.ts';
import { ApiError } from '../http/api-error.ts';
import { decode, encode } from '../storage/codec.ts';
import { must } from '../support/collections.ts';
import { LookUpNeeded } from '../write-path/look-ups.ts';
import { decodeEntry, encodeEntry, type Cause, type HistoryRow } from './history.ts';
import { InstanceFault } from './instance-fault.ts';

/** From this size on, a state is stored only now and then, and nodes keep it in memory between commits. */
export const LARGE_STATE_BYTES = 32 * 1024;

const PARTS = statement<{ name: string; value: Buffer }>(`
  SELECT wanted.name, part.value FROM unnest($3::text[]) wanted (name), LATERAL (
    SELECT value FROM instance_part
    WHERE partition = $1 AND instance_key = $2 AND name = wanted.name AND state_version <= $4 LIMIT 1
  ) part`);

const HAS_MOVED_ON = statement<object>(
  'SELECT FROM instance WHERE partition = $1 AND key = $2 AND (state_version > $3 OR rebuilds > $4)',
);

/** What code may throw on a state by design. Anything else is the instance's fault. */
const isMeant = (error: unknown): boolean =>
  [ApiError, Rejected, LookUpNeeded, InstanceFault].some((kind) => error instanceof kind);

/** A later commit has changed a part that this copy needs. Load the instance again. */
export class StaleCopy extends Error {}

export interface Snapshot {
  /** The number of the last event that it includes. */
  version: number;
  head: Buffer;
}

export interface PartChanges {
  written: { name: string; value: Buffer }[];
  removed: string[];
}

/** One transaction's copy of an instance: its stored state, and the history rows since. */
export class InstanceCopy {
  /** The version in the database; 0 for an instance that is not there yet. */
  storedVersion: number;
  historyBytes = 0;
  isSetAside = false;
  /** How often its stored state has been rebuilt. */
  rebuilds = 0;
  private tail: HistoryRow[] = [];
  private tailBytes = 0;
  /** Parts as they are in the database. */
  private readonly storedParts = new Map<string, Json>();
  private partBytes = 0;
  private live: { state: InstanceState | undefined; folded: number } | undefined;

  constructor(
    readonly key: string,
    readonly partition: number,
    readonly namespaceId: number,
    readonly workflowId: string,
    public snapshot?: Snapshot,
  ) {
    this.storedVersion = snapshot?.version ?? 0;
  }

  get version(): number {
    return this.tail.at(-1)?.last_event ?? this.snapshot?.version ?? 0;
  }

  get isLarge(): boolean {
    return (this.snapshot?.head.length ?? 0) >= LARGE_STATE_BYTES;
  }

  get bytes(): number {
    return (this.snapshot?.head.length ?? 0) + this.tailBytes + this.partBytes;
  }

  /** Adds the rows up to `version`, as they were read from the database. */
  catchUp(rows: HistoryRow[], version: number): void {
    for (const row of rows) this.append(row);
    this.storedVersion = version;
  }

  /** Puts a state that has all its parts in the place of whatever was loaded. It gives those parts. */
  adopt(state: InstanceState): PartChanges {
    this.snapshot = undefined;
    this.storedParts.clear();
    this.partBytes = 0;
    this.storedVersion = state.events;
    return must(this.takeSnapshot(state), 'snapshot');
  }

  /** Begins the history of a new instance with rows of another's. */
  inherit(rows: HistoryRow[]): void {
    for (const row of rows) {
      this.append(row);
      this.historyBytes += row.body.length;
    }
  }

  /** `view` must not change the state. It is called again once the parts that it lacks have been loaded. */
  read<Result>(sql: Sql, view: (state: InstanceState) => Result): Promise<Result> {
    return this.withParts(sql, () => view(must(this.current(), 'state')));
  }

  /** `work` may change the state, and must then have its events recorded. Whatever it throws undoes the changes. */
  change<Result>(sql: Sql, work: (state: InstanceState | undefined) => Result): Promise<Result> {
    return this.withParts(sql, () => {
      const state = this.current();
      try {
        return work(state);
      } catch (error) {
        this.live = undefined;
        throw error;
      }
    });
  }

  record(cause: Cause, { at, events, state }: Accepted): HistoryRow {
    const row = { last_event: state.events, at, body: encodeEntry(cause, events) };
    this.append(row);
    this.historyBytes += row.body.length;
    this.live = { state, folded: this.tail.length };
    return row;
  }

  /**
   * Makes a new snapshot if one is due. A large state waits until the history since the last one is as large as it is,
   * so that a step of a wide instance costs no more, on average, than a step of a narrow one.
   */
  takeSnapshot(state: InstanceState): PartChanges | undefined {
    if (this.isLarge && this.tailBytes < must(this.snapshot, 'snapshot').head.length && state.status === 'running') {
      return undefined;
    }
    const changes: PartChanges = { written: [], removed: [] };
    for (const [name, value] of Object.entries(state.parts)) {
      if (value === undefined) {
        changes.removed.push(name);
        this.storedParts.delete(name);
        delete state.parts[name];
      } else if (this.storedParts.get(name) !== value) {
        const stored = encode('part', value);
        changes.written.push({ name, value: stored });
        this.keepPart(name, value, stored.length);
      }
    }
    this.snapshot = { version: state.events, head: encode('state', { ...state, parts: {} }) };
    this.tail = [];
    this.tailBytes = 0;
    this.live = { state, folded: 0 };
    return changes;
  }

  private append(row: HistoryRow): void {
    this.tail.push(row);
    this.tailBytes += row.body.length;
  }

  private keepPart(name: string, value: Json, bytes: number): void {
    this.storedParts.set(name, value);
    this.partBytes += bytes;
  }

  private current(): InstanceState | undefined {
    const { live } = this;
    if (live?.folded === this.tail.length && this.version >= this.storedVersion) return live.state;
    // A fold that fails leaves the state half changed.
    this.live = undefined;
    try {
      const state = fold(this.tail.slice(live?.folded).map(decodeEntry), live ? live.state : this.decodeSnapshot());
      const version = Math.max(this.version, this.storedVersion);
      if ((state?.events ?? 0) !== version)
        throw new Error(`The state is of event ${state?.events}, not of ${version}`);
      this.live = { state, folded: this.tail.length };
      return state;
    } catch (error) {
      throw error instanceof PartsNeeded ? error : new InstanceFault(this, 'damaged', error);
    }
  }

  private decodeSnapshot(): InstanceState | undefined {
    if (!this.snapshot) return undefined;
    const state = decode<InstanceState>('state', this.snapshot.head);
    state.parts = Object.fromEntries(this.storedParts);
    return state;
  }

  private decodePart(stored: Buffer): Json {
    try {
      return decode<Json>('part', stored);
    } catch (error) {
      throw new InstanceFault(this, 'damaged', error);
    }
  }

  private withParts<Result>(sql: Sql, work: () => Result): Promise<Result> {
    try {
      return Promise.resolve(work());
    } catch (error) {
      if (error instanceof PartsNeeded) return this.loadParts(sql, error.names).then(() => this.withParts(sql, work));
      return Promise.reject(isMeant(error) ? error : new InstanceFault(this, 'threw', error));
    }
  }

  private async loadParts(sql: Sql, names: string[]): Promise<void> {
    const lacking = new Set(names.filter((name) => !this.storedParts.has(name)));
    if (lacking.size === 0) throw new InstanceFault(this, 'threw', 'It asks for a part of its state that it removed');
    const [{ partition, key }, version] = [this, this.snapshot?.version ?? 0];
    const rows = await sql.run(PARTS, partition, key, [...lacking], version);
    if (rows.length < lacking.size) {
      const hasMovedOn = (await sql.run(HAS_MOVED_ON, partition, key, version, this.rebuilds)).length > 0;
      const message = `A part of the state of instance ${key} is missing`;
      throw hasMovedOn ? new StaleCopy(message) : new InstanceFault(this, 'damaged', message);
    }
    for (const row of rows) {
      const value = this.decodePart(row.value);
      this.keepPart(row.name, value, row.value.length);
      const parts = this.live?.state?.parts;
      if (parts && !(row.name in parts)) parts[row.name] = value;
    }
  }
}
