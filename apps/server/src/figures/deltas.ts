import type { InstanceState } from '@millrace/engine';
import { binaryArray } from '../database/arrays.ts';
import { statement, type Sql } from '../database/sql.ts';
import type { InstanceChange } from '../write-path/instance-change.ts';
import { entryOf, standingOf, type Entry } from './measures.ts';
import { Sums } from './sums.ts';

const APPEND = statement(`
  INSERT INTO tally_delta (partition, namespace_id, definition_keys, measures, subjects, minutes, counts, totals, longests)
  VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`);

/** Makes a table `entry` of the lists in the rows of `tally_delta` before it. */
export const DELTA_ENTRIES = `unnest(definition_keys, measures, subjects, minutes, counts, totals, longests)
  entry (definition_key, measure, subject, minute, count, total, longest)`;

/** What a batch adds to the tallies: a new row for each namespace, so that no two commits touch the same one. */
export class BatchDeltas {
  private readonly namespaces = new Map<number, Sums>();

  add({ copy, formerStanding, counted }: InstanceChange, state: InstanceState): void {
    const sums = this.sumsOf(copy.namespaceId);
    for (const entry of formerStanding) sums.add(entry, -1);
    for (const entry of standingOf(state)) sums.add(entry);
    for (const entry of counted) sums.add(entry);
    const change = entryOf(state, 'changes');
    const former = formerStanding[0]?.definition ?? change.definition;
    sums.add(change);
    if (former !== change.definition) sums.add({ ...change, definition: former });
  }

  /** For a change to a total that no command makes. */
  adjust(namespaceId: number, by: Omit<Entry, 'minute' | 'longest'>): void {
    const [sums, entry] = [this.sumsOf(namespaceId), { ...by, minute: 0, longest: 0 }];
    sums.add(entry);
    sums.add({ ...entry, measure: 'changes', subject: '', count: 1, total: 0 });
  }

  store(sql: Sql, partition: number): Promise<unknown>[] {
    return [...this.namespaces].map(([namespaceId, sums]) => {
      const entries = sums.entries();
      const column = <Name extends keyof Entry>(name: Name): Entry[Name][] => entries.map((entry) => entry[name]);
      return sql.write(
        APPEND,
        partition,
        namespaceId,
        binaryArray('bigint', column('definition')),
        ...(['measure', 'subject'] as const).map((name) => binaryArray('text', column(name))),
        ...(['minute', 'count', 'total', 'longest'] as const).map((name) => binaryArray('bigint', column(name))),
      );
    });
  }

  private sumsOf(namespaceId: number): Sums {
    let sums = this.namespaces.get(namespaceId);
    if (!sums) this.namespaces.set(namespaceId, (sums = new Sums()));
    return sums;
  }
}
