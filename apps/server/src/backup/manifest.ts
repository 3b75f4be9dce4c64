import { z } from 'zod';

const table = z.object({ name: z.string(), columns: z.array(z.string()).min(1), rows: z.int().nonnegative() });
const sequence = z.object({ name: z.string(), value: z.string(), isCalled: z.boolean() });

/** What an export holds. It has names only: the schema itself is what its migrations make. */
export const manifestSchema = z.object({
  exportedAt: z.iso.datetime(),
  migrations: z.array(z.string()).min(1),
  /** In the order in which their rows follow. */
  tables: z.array(table),
  sequences: z.array(sequence),
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ExportedTable = z.infer<typeof table>;
export type Sequence = z.infer<typeof sequence>;

/** Each value is in PostgreSQL's text form, which every version of it reads. */
export type Row = (string | null)[];

export interface ExportSummary {
  exportedAt: string;
  instances: number;
  rows: number;
}

export const summaryOf = ({ exportedAt, tables }: Manifest): ExportSummary => ({
  exportedAt,
  instances: tables.find(({ name }) => name === 'instance')?.rows ?? 0,
  rows: tables.reduce((sum, { rows }) => sum + rows, 0),
});
