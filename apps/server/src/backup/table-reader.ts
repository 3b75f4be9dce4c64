import { quoted, type Column } from './catalogue.ts';
import type { LongTransaction } from './long-transaction.ts';
import type { Row } from './manifest.ts';

/** A table may have rows of 100 bytes and of 20 MiB. Each size is read apart, so a fetch holds 4 MiB, or one row. */
const SIZES = [
  { range: 'BETWEEN 0 AND 2048', atOnce: 2048 },
  { range: 'BETWEEN 2049 AND 131072', atOnce: 32 },
  { range: '> 131072', atOnce: 1 },
];

/** The length of bytes and of text is known without reading them. */
function sizeOf({ name, type }: Column): string {
  return `coalesce(octet_length(${quoted(name)}${type === 'bytea' ? '' : '::text'}), 0)`;
}

/** The rows of one table or sub-query, a bounded amount at a time. */
export class TableReader {
  private constructor(
    private readonly transaction: LongTransaction,
    private readonly parts: { select: string; atOnce: number }[],
    readonly count: number,
  ) {}

  static async open(transaction: LongTransaction, from: string, columns: Column[]): Promise<TableReader> {
    const size = ['0::bigint', ...columns.filter(({ isFixedSize }) => !isFixedSize).map(sizeOf)].join(' + ');
    const counting = SIZES.map(({ range }) => `count(*) FILTER (WHERE ${size} ${range})`);
    const counts = (await transaction.rawRows(`SELECT ${counting.join(', ')} FROM ${from}`)).flat().map(Number);
    const names = columns.map(({ name }) => quoted(name)).join(', ');
    const parts = SIZES.filter((_, index) => counts[index] !== 0).map(({ range, atOnce }) => ({
      select: `SELECT ${names} FROM ${from} WHERE ${size} ${range}`,
      atOnce,
    }));
    return new TableReader(
      transaction,
      parts,
      counts.reduce((sum, count) => sum + count),
    );
  }

  async *rows(): AsyncGenerator<Row[]> {
    for (const { select, atOnce } of this.parts) {
      await this.transaction.run(`DECLARE exported NO SCROLL CURSOR FOR ${select}`);
      for (let found = atOnce; found === atOnce;) {
        const rows = await this.transaction.rawRows(`FETCH ${atOnce} FROM exported`);
        found = rows.length;
        if (found > 0) yield rows;
      }
      await this.transaction.run('CLOSE exported');
    }
  }
}
