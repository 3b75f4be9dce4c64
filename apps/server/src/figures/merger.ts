import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Chores } from '../cluster/chores.ts';
import { Database } from '../database/database.ts';
import { lockAll, statement } from '../database/sql.ts';
import { shortHashOf } from '../storage/hashes.ts';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Clock } from '../time/clock.ts';
import { Commits } from '../write-path/commits.ts';
import { DELTA_ENTRIES } from './deltas.ts';
import { HAPPENINGS, PASSAGES } from './measures.ts';
import { GRAINS, minuteOf } from './periods.ts';

const DELTAS_PER_MERGE = 1000;
const AFTER_A_COMMIT_MS = 1000;
/** For what a node left when it stopped. */
const SWEEP_MS = 30_000;
const TIDY_MS = 5 * 60_000;
/** Covers the difference between two nodes' readings of the time, and reads that are under way. */
const LONG_PAST_MINUTES = 10;

const LOCK = shortHashOf('tallies');
const TRY_LOCK = statement<{ is_mine: boolean }>('SELECT pg_try_advisory_xact_lock($1) AS is_mine');

const ADD_TO_TALLY = `ON CONFLICT (definition_key, grain, measure, minute, subject, partition) DO UPDATE SET
  count = tally.count + excluded.count, total = tally.total + excluded.total,
  longest = greatest(tally.longest, excluded.longest)`;

// In these, $1 has the grains, and $2 the first minute that each still keeps.

const MERGE = statement<{ taken: number }>(`
  WITH taken AS (
    DELETE FROM tally_delta WHERE (namespace_id, key, partition) IN (
      SELECT namespace_id, key, partition FROM tally_delta ORDER BY namespace_id, key LIMIT ${DELTAS_PER_MERGE}
    ) RETURNING *
  ), summed AS (
    SELECT definition_key, measure, minute, subject, partition,
      sum(count) AS count, sum(total) AS total, max(longest) AS longest
    FROM taken, ${DELTA_ENTRIES} GROUP BY 1, 2, 3, 4, 5
  ), added AS (
    INSERT INTO tally
    SELECT definition_key, grain, measure,
      CASE WHEN grain > 0 THEN minute - minute % grain WHEN measure = 'due' THEN minute ELSE 0 END,
      subject, sum(count), sum(total), max(longest), partition
    FROM summed, unnest($1::integer[] || 0, $2::bigint[] || 0::bigint) kept (grain, first)
    WHERE grain = 0 OR (measure = ANY($3::text[]) AND minute - minute % grain >= first)
    GROUP BY 1, 2, 3, 4, 5, partition ${ADD_TO_TALLY}
  ) SELECT count(*)::integer AS taken FROM taken`);

const DROP_USELESS = statement(`
  DELETE FROM tally WHERE (count = 0 AND total = 0) OR minute < ($2::bigint[])[array_position($1::integer[], grain)]`);

/** Of targets that have run out, only the sum matters. */
const FOLD_OVERDUE = statement(`
  WITH taken AS (DELETE FROM tally WHERE grain = 0 AND measure = 'due' AND minute > 0 AND minute < $1 RETURNING *)
  INSERT INTO tally SELECT definition_key, 0, 'due', 0, '', sum(count), 0, 0, partition FROM taken
  GROUP BY definition_key, partition ${ADD_TO_TALLY}`);

/** Moves the commits' deltas into the tallies, and keeps those small. Reads add the deltas, so they never wait for it. */
@Injectable()
export class TallyMerger implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    private readonly commits: Commits,
    private readonly chores: Chores,
    private readonly shutdown: Shutdown,
  ) {}

  onApplicationBootstrap(): void {
    const merging = new Routine('Merging tallies', SWEEP_MS, this.shutdown, () => this.merge());
    this.commits.on('cockpit', () => merging.runWithin(AFTER_A_COMMIT_MS));
    merging.runWithin(AFTER_A_COMMIT_MS);
    this.chores.every('Tidying tallies', TIDY_MS, () => this.tidy());
  }

  private async merge(): Promise<void> {
    for (let taken = DELTAS_PER_MERGE; taken === DELTAS_PER_MERGE && !this.shutdown.signal.aborted;) {
      taken = await this.database.transaction(async (sql) => {
        const [turn] = await sql.run(TRY_LOCK, LOCK);
        // Another node is at it.
        if (!turn?.is_mine) return 0;
        return (await sql.run(MERGE, ...this.kept(), [...HAPPENINGS, ...PASSAGES]))[0]?.taken ?? 0;
      });
    }
  }

  private tidy(): Promise<void> {
    return this.database.transaction(async (sql) => {
      await lockAll(sql, [LOCK]);
      await sql.run(FOLD_OVERDUE, minuteOf(this.clock.now()) - LONG_PAST_MINUTES);
      await sql.run(DROP_USELESS, ...this.kept());
    });
  }

  private kept(): [grains: number[], firstMinutes: number[]] {
    const now = minuteOf(this.clock.now());
    return [GRAINS.map(({ grain }) => grain), GRAINS.map(({ keptFor }) => now - keptFor)];
  }
}
