import { Injectable } from '@nestjs/common';
import { binaryArray } from '../database/arrays.ts';
import { Database } from '../database/database.ts';
import { statement } from '../database/sql.ts';
import { deleteByKeys } from '../database/table.ts';
import { Batcher, InOrder, type Entry } from '../support/batcher.ts';
import { toRfc3339 } from '../time/clock.ts';

export interface FollowUpRow {
  key: string;
  namespace_id: number;
  lane: string;
  message_key: string | null;
  body: Buffer;
  /** Of its message. */
  variables: Buffer | null;
}

export interface LaneRef {
  key: string;
  partition: number;
  lane: string;
}

interface Step {
  lane: string;
  /** The key of the follow-up that has just been carried out. */
  done?: string;
}

const DELETE = deleteByKeys('follow_up');

const HEADS = statement<FollowUpRow>(`
  SELECT head.*, (SELECT variables FROM message WHERE partition = $1 AND key = head.message_key)
  FROM unnest($2::text[]) wanted (lane), LATERAL (
    SELECT key, namespace_id, lane, message_key, body FROM follow_up
    WHERE partition = $1 AND lane = wanted.lane ORDER BY position LIMIT 1
  ) head`);

const WAITING = statement<LaneRef>(`
  SELECT key, partition, lane FROM follow_up WHERE key > $1 AND created_at <= $2 AND held_for IS NULL
  ORDER BY key LIMIT $3`);

const MAX_BATCH = 200;

/** Reads and removes follow-ups, many lanes to a transaction. */
@Injectable()
export class Lanes {
  private readonly batcher = new Batcher<Step, FollowUpRow | undefined>(
    () => new InOrder(MAX_BATCH),
    (partition, entries) => this.step(partition, entries),
  );

  constructor(private readonly database: Database) {}

  /** Removes the follow-up that is `done`, and gives the lane's next. */
  next(partition: number, lane: string, done?: string): Promise<FollowUpRow | undefined> {
    return this.batcher.submit(partition, { lane, done });
  }

  /** A page of the follow-ups of all partitions that have waited since `time`. */
  waitingSince(time: number, afterKey: string, limit: number): Promise<LaneRef[]> {
    return this.database.transaction((sql) => sql.run(WAITING, afterKey, toRfc3339(time), limit));
  }

  private async step(partition: number, entries: Entry<Step, FollowUpRow | undefined>[]): Promise<never[]> {
    const done = entries.flatMap(({ item }) => item.done ?? []);
    const lanes = entries.map(({ item }) => item.lane);
    const [, heads] = await this.database.transaction((sql) => {
      sql.partition = partition;
      return Promise.all([
        sql.runFor(done, DELETE, partition, done),
        sql.run(HEADS, partition, binaryArray('text', lanes)),
      ]);
    });
    const byLane = new Map(heads.map((head) => [head.lane, head]));
    for (const { item, resolve } of entries) resolve(byLane.get(item.lane));
    return [];
  }
}
