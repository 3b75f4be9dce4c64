import { evolve, isParked, type InstanceState, type Recorded } from '@millrace/engine';
import { statement, type Sql } from '../database/sql.ts';
import { DELTA_ENTRIES } from '../figures/deltas.ts';
import { countEvent, entryOf, standingOf, type Entry } from '../figures/measures.ts';
import { Sums } from '../figures/sums.ts';
import { must } from '../support/collections.ts';

export interface WrongTally {
  namespace: string;
  namespaceId: number;
  /** One of the namespace's. */
  partition: number;
  /** What must be added to it. */
  lacking: Entry;
  what: string;
}

const COLUMNS = 'definition_key, measure, subject, count, total';

const TOTALS = statement<Entry>(`
  SELECT definition_key AS definition, measure, subject, 0 AS minute,
    sum(count)::float8 AS count, sum(total)::float8 AS total, 0 AS longest
  FROM (SELECT ${COLUMNS} FROM tally WHERE grain = 0 UNION ALL SELECT ${COLUMNS} FROM tally_delta, ${DELTA_ENTRIES}) entries
  GROUP BY 1, 2, 3`);

const VERSIONS = statement<{
  key: string;
  namespace: string;
  namespaceId: number;
  partition: number;
  id: string;
  version: number;
}>(`
  SELECT key, namespace.name AS namespace, namespace_id AS "namespaceId", partitions[1] AS partition,
    definition.id, version
  FROM definition JOIN namespace ON namespace.id = namespace_id WHERE key = ANY($1::bigint[])`);

const changesIn = (totals: Entry[]): Map<string, number> =>
  new Map(totals.filter(({ measure }) => measure === 'changes').map(({ definition, count }) => [definition, count]));

/** Folds one history, and counts what it adds to the tallies. */
export class CountingFold {
  private state: InstanceState | undefined;
  private readonly counted: Entry[] = [];

  add({ at, events }: Recorded): InstanceState | undefined {
    for (const event of events) {
      // What came before is a copy, and has been counted for the old run.
      if (event.type === 'InstanceReset') this.counted.length = 0;
      if (this.state) countEvent(this.counted, this.state, event, at);
      this.state = evolve(this.state, event, at);
    }
    return this.state;
  }

  entries(isSetAside: boolean): Entry[] {
    const { state, counted } = this;
    if (!state) return [];
    return [...counted, ...standingOf(state), ...(isSetAside && !isParked(state) ? [entryOf(state, 'parked')] : [])];
  }
}

/** Counts the tallies' all-time totals again from the histories. */
export class Recount {
  private readonly sums = new Sums();

  private constructor(private readonly changesAtFirst: Map<string, number>) {}

  static async begin(sql: Sql): Promise<Recount> {
    return new Recount(changesIn(await sql.run(TOTALS)));
  }

  add(entries: Entry[]): void {
    for (const entry of entries) this.sums.add({ ...entry, minute: 0 });
  }

  /** The histories are read over many moments, so a version whose instances have moved meanwhile is left out. */
  async differences(sql: Sql): Promise<WrongTally[]> {
    const totals = await sql.run(TOTALS);
    const changes = changesIn(totals);
    for (const total of totals) if (total.measure !== 'changes') this.sums.add(total, -1);
    const wrong = this.sums
      .entries()
      .filter(({ definition }) => changes.get(definition) === this.changesAtFirst.get(definition));
    const versions = await sql.runFor(
      wrong,
      VERSIONS,
      wrong.map(({ definition }) => definition),
    );
    return wrong.map((lacking) => {
      const { definition, measure, subject, count, total } = lacking;
      const { namespace, namespaceId, partition, id, version } = must(
        versions.find(({ key }) => key === definition),
        `definition ${definition}`,
      );
      const off = count || total;
      const name = `${count ? 'tally' : 'total in the tally'} "${measure}"${subject && ` of "${subject}"`}`;
      return {
        namespace,
        namespaceId,
        partition,
        lacking,
        what: `In version ${version} of "${id}", the ${name} is ${Math.abs(off)} ${off > 0 ? 'less' : 'more'} than the histories give.`,
      };
    });
  }
}
