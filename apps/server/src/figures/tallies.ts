import { runQuery } from '../database/query.ts';
import type { Sql } from '../database/sql.ts';
import { DELTA_ENTRIES } from './deltas.ts';
import type { Amount, Measure } from './measures.ts';
import type { Span } from './periods.ts';

/** One version of a process. */
export interface Version {
  key: string;
  id: string;
  version: number;
  name: string | null;
  targetMs: number | null;
}

/** By id, and the latest first. */
export const versionsIn = (sql: Sql, namespaceId: number, id?: string): Promise<Version[]> =>
  runQuery(
    sql,
    (bind) => `
      SELECT key, id, version, name, target_ms::float8 AS "targetMs" FROM definition
      WHERE namespace_id = ${bind(namespaceId)} AND kind = 'process' ${id === undefined ? '' : `AND id = ${bind(id)}`}
      ORDER BY id COLLATE "C", version DESC`,
  );

export type Sum = Amount & { measure: Measure };
export type VersionSum = Sum & { definition: string; subject: string };

const ALL_TIME: Span = { grain: 0, first: 0 };

/** The tallies of some versions in one namespace, with the deltas that are not merged yet. */
export class Tallies {
  constructor(
    private readonly sql: Sql,
    private readonly namespaceId: number,
    private readonly versions: Version[],
  ) {}

  /** `due` is that of the minutes before `minute`. */
  now(measures: readonly Measure[], minute: number): Promise<VersionSum[]> {
    return this.sums(measures, ALL_TIME, 'definition_key AS definition, subject', minute);
  }

  over(measures: readonly Measure[], span: Span): Promise<VersionSum[]> {
    return this.sums(measures, span, 'definition_key AS definition, subject');
  }

  /** Steps are numbered from 0. */
  inSteps(measures: readonly Measure[], span: Span): Promise<(Sum & { step: number })[]> {
    return this.sums(measures, span, `((minute - ${span.first}) / ${span.grain})::integer AS step, '' AS subject`);
  }

  private sums<Row>(measures: readonly Measure[], span: Span, twoColumns: string, dueBefore = 0): Promise<Row[]> {
    return runQuery(this.sql, (bind) => {
      const columns = 'definition_key, measure, minute, subject, count, total, longest';
      const isWanted = `definition_key = ANY(${bind(this.versions.map(({ key }) => key))}::bigint[])
        AND measure = ANY(${bind(measures)}::text[]) AND minute >= ${bind(span.first)}
        AND (measure <> 'due' OR minute < ${bind(dueBefore)})`;
      return `
        SELECT ${twoColumns}, measure, sum(count)::float8 AS count, sum(total)::float8 AS total, max(longest)::float8 AS longest
        FROM (
          SELECT ${columns} FROM tally WHERE grain = ${bind(span.grain)} AND ${isWanted}
          UNION ALL
          SELECT ${columns} FROM tally_delta, ${DELTA_ENTRIES} WHERE namespace_id = ${bind(this.namespaceId)} AND ${isWanted}
        ) entries GROUP BY 1, 2, 3 HAVING sum(count) <> 0`;
    });
  }
}

/** Adds up the sums of one measure. */
export function amountOf(sums: readonly Sum[], measure: Measure): Amount {
  const amount = { count: 0, total: 0, longest: 0 };
  for (const sum of sums) {
    if (sum.measure !== measure) continue;
    amount.count += sum.count;
    amount.total += sum.total;
    amount.longest = Math.max(amount.longest, sum.longest);
  }
  return amount;
}
