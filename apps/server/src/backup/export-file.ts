// The frames of an export: its manifest, the rows of each table in turn, and one that says that nothing went wrong.
import { migrations } from '../../../../migrations/index.ts';
import { SetupError } from '../setup-error.ts';
import { ByteSource } from './byte-source.ts';
import { damaged, FrameReader, FrameWriter, type Frame } from './frames.ts';
import {
  manifestSchema,
  summaryOf,
  type ExportedTable,
  type ExportSummary,
  type Manifest,
  type Row,
} from './manifest.ts';

export interface Progress {
  table: string;
  rows: number;
  totalRows: number;
  bytes: number;
}

export type OnProgress = (progress: Progress) => void;

export interface Portion {
  table: ExportedTable;
  rows(this: void): Promise<Row[]>;
}

export interface OpenExport {
  manifest: Manifest;
  /** It ends without an error only if the whole file is sound. */
  portions: AsyncIterable<Portion>;
}

export async function* writeExport(
  manifest: Manifest,
  rowsOf: (table: ExportedTable) => AsyncIterable<Row[]> | Iterable<Row[]>,
): AsyncGenerator<Buffer> {
  const writer = new FrameWriter();
  yield Buffer.concat([writer.firstLine, await writer.frame(0, manifest)]);
  for (const table of manifest.tables) {
    let count = 0;
    for await (const rows of rowsOf(table)) {
      count += rows.length;
      yield await writer.frame(rows.length, rows);
    }
    if (count !== table.rows) throw new Error(`Invariant broken: ${table.name} gave ${count} of ${table.rows} rows`);
  }
  yield await writer.frame(0, 'end');
}

async function rowsIn({ count, place, content }: Frame, { columns }: ExportedTable): Promise<Row[]> {
  const isValue = (value: unknown): boolean => value === null || typeof value === 'string';
  const isRow = (row: unknown): row is Row => Array.isArray(row) && row.length === columns.length && row.every(isValue);
  const rows = await content();
  if (Array.isArray(rows) && rows.length === count && rows.every(isRow)) return rows;
  throw damaged(place);
}

async function* portionsOf(
  reader: FrameReader,
  manifest: Manifest,
  onRead: (table: string, rows: number) => void,
): AsyncGenerator<Portion> {
  for (const table of manifest.tables) {
    for (let left = table.rows; left > 0;) {
      const frame = await reader.next();
      if (frame.count === 0 || frame.count > left) throw damaged(frame.place);
      left -= frame.count;
      yield { table, rows: () => rowsIn(frame, table) };
      onRead(table.name, frame.count);
    }
  }
  const last = await reader.next();
  if ((await last.content()) !== 'end') throw damaged(last.place);
  await reader.expectEnd();
}

/** Gives `use` the export, of which only the manifest has been read by then. */
export async function readExport<Result>(
  stream: AsyncIterable<Uint8Array>,
  onProgress: OnProgress | undefined,
  use: (file: OpenExport) => Promise<Result>,
): Promise<Result> {
  const source = new ByteSource(stream);
  try {
    const reader = await FrameReader.open(source);
    const first = await reader.next();
    const { data: manifest } = manifestSchema.safeParse(await first.content());
    if (!manifest) throw damaged(first.place);
    const totalRows = summaryOf(manifest).rows;
    let rows = 0;
    const portions = portionsOf(reader, manifest, (table, count) => {
      rows += count;
      onProgress?.({ table, rows, totalRows, bytes: source.position });
    });
    return await use({ manifest, portions });
  } finally {
    await source.close();
  }
}

export function refuseIfNewer(manifest: Manifest, known = migrations.map((Migration) => new Migration().name)): void {
  const unknown = manifest.migrations.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  throw new SetupError(
    `A newer version of Millrace made this export: it has the migration ${unknown}. Upgrade Millrace.`,
  );
}

/** Reads an export to its end, and rejects unless it is whole and this version can import it. It needs no database. */
export function checkExport(stream: AsyncIterable<Uint8Array>, onProgress?: OnProgress): Promise<ExportSummary> {
  return readExport(stream, onProgress, async ({ manifest, portions }) => {
    refuseIfNewer(manifest);
    for await (const _ of portions);
    return summaryOf(manifest);
  });
}
