import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { Limits } from '../limits.ts';
import { shortHashOf } from '../storage/hashes.ts';
import { distinct } from '../support/collections.ts';
import { looseName } from '../support/likeness.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock, toRfc3339 } from '../time/clock.ts';

export interface Poller {
  namespaceId: number;
  name: string;
  buildId: string | undefined;
  taskQueue: string;
  types: string[];
}

interface Sighting extends Poller {
  openPolls: number;
  seenAt: number;
  /** The `seenAt` that the database has. */
  storedAt: number;
  /** It has polled since the last sweep. */
  isRecent: boolean;
}

/** In the order of ids, so that two nodes that store the same workers do not wait for each other. */
const STORE = statement(`
  INSERT INTO worker (namespace_id, id, name, build_id, task_queue, types, loose_types, last_poll_at)
  SELECT * FROM json_to_recordset($1) AS seen ("namespaceId" integer, id bigint, name text, "buildId" text,
    "taskQueue" text, types text[], "looseTypes" text[], at timestamptz) ORDER BY 1, 2
  ON CONFLICT (namespace_id, id) DO UPDATE SET last_poll_at = greatest(worker.last_poll_at, excluded.last_poll_at)`);

const FORGET = statement(`
  DELETE FROM worker WHERE (namespace_id, id) IN (
    SELECT namespace_id, id FROM worker WHERE last_poll_at < $1 FOR UPDATE SKIP LOCKED
  )`);

const STORE_EVERY_MS = 5000;
const NEWCOMER_MS = 100;
const SWEEP_EVERY_MS = 60_000;

/** Notes in memory who polls this node, and stores that for all nodes every few seconds. */
@Injectable()
export class Roster implements OnApplicationBootstrap {
  private readonly sightings = new Map<string, Sighting>();
  private readonly storing: Routine;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly limits: Limits,
    private readonly shutdown: Shutdown,
  ) {
    this.storing = new Routine('Noting the workers', STORE_EVERY_MS, shutdown, () => this.store(1));
  }

  onApplicationBootstrap(): void {
    new Routine('Forgetting old workers', SWEEP_EVERY_MS, this.shutdown, () => this.sweep()).runWithin(0);
  }

  /** A worker counts as seen for as long as its poll is open. */
  async during<Result>(poller: Poller, poll: () => Promise<Result>): Promise<Result> {
    const types = distinct(poller.types).sort();
    const identity = JSON.stringify([poller.namespaceId, poller.name, poller.buildId, poller.taskQueue, types]);
    let sighting = this.sightings.get(identity);
    if (!sighting) {
      sighting = { ...poller, types, openPolls: 0, seenAt: 0, storedAt: -Infinity, isRecent: true };
      this.sightings.set(identity, sighting);
      this.storing.runWithin(NEWCOMER_MS);
    }
    sighting.openPolls++;
    try {
      return await poll();
    } finally {
      sighting.openPolls--;
      sighting.seenAt = this.clock.now();
      sighting.isRecent = true;
    }
  }

  /** Before a read: stores what the routine is late with, such as a worker that has only just come. */
  catchUp(): Promise<void> {
    return this.store(Math.min(STORE_EVERY_MS, this.limits.workerSilenceMs));
  }

  /** A worker that was last seen before this time is not polling. */
  pollingSince(): string {
    return this.ago(this.limits.workerSilenceMs);
  }

  rememberedSince(): string {
    return this.ago(this.limits.workerMemoryMs);
  }

  private ago(ms: number): string {
    return toRfc3339(Math.max(0, this.clock.now() - ms));
  }

  private async store(ifBehindMs: number): Promise<void> {
    const now = this.clock.now();
    const behind = [...this.sightings].flatMap(([identity, sighting]) => {
      const at = sighting.openPolls > 0 ? now : sighting.seenAt;
      return at - sighting.storedAt >= ifBehindMs ? [{ identity, sighting, at }] : [];
    });
    if (behind.length === 0) return;
    const rows = behind.map(({ identity, sighting: { namespaceId, name, buildId, taskQueue, types }, at }) => {
      const derived = { id: shortHashOf(identity), looseTypes: types.map(looseName), at: toRfc3339(at) };
      return { namespaceId, name, buildId, taskQueue, types, ...derived };
    });
    await this.database.transaction((sql) => sql.run(STORE, JSON.stringify(rows)));
    for (const { sighting, at } of behind) sighting.storedAt = Math.max(sighting.storedAt, at);
  }

  private async sweep(): Promise<void> {
    for (const [identity, sighting] of this.sightings) {
      if (!sighting.isRecent && sighting.openPolls === 0) this.sightings.delete(identity);
      sighting.isRecent = false;
    }
    await this.database.transaction((sql) => sql.run(FORGET, this.rememberedSince()));
  }
}
