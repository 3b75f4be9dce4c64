import type { Page } from '@millrace/sdk';
import { Option, type Command } from 'commander';
import { jsonOption, wholeNumber } from './options.ts';
import { columns, printData, warn, type OutputOptions } from './output.ts';

const LARGEST_PAGE = 1000;
const DEFAULT_LIMIT = 100;

export interface PagingOptions extends OutputOptions {
  limit?: number;
  cursor?: string;
  all?: boolean;
}

type ReadPage<Item> = (paging: { limit: number; cursor: string | undefined }) => Promise<Page<Item>>;

export interface Table<Item> {
  /** What to say instead of a table with no rows. */
  none: string;
  columns: Record<string, (item: Item, before: Item | undefined) => string | number>;
  /** Lines to indent under an item's row. */
  details?: (item: Item) => string[];
}

export function withPaging(command: Command): Command {
  return command
    .option('--limit <count>', `how many to print (default: ${DEFAULT_LIMIT})`, wholeNumber(1, 1_000_000))
    .addOption(new Option('--all', 'print all of them').conflicts('limit'))
    .option('--cursor <cursor>', 'go on where an earlier list ended')
    .addOption(jsonOption());
}

async function readPages<Item>(read: ReadPage<Item>, options: PagingOptions): Promise<Page<Item>> {
  const wanted = options.all ? Infinity : (options.limit ?? DEFAULT_LIMIT);
  const items: Item[] = [];
  let { cursor } = options;
  do {
    const page = await read({ limit: Math.min(LARGEST_PAGE, wanted - items.length), cursor });
    items.push(...page.items);
    cursor = page.next ?? undefined;
  } while (cursor !== undefined && items.length < wanted);
  return { items, next: cursor ?? null };
}

function tabulate<Item>(items: Item[], table: Table<Item>): string[] {
  const cells = Object.values(table.columns);
  const rows = items.map((item, index) => cells.map((cell) => cell(item, items[index - 1])));
  const details = [[], ...items.map((item) => table.details?.(item) ?? [])];
  return columns([Object.keys(table.columns), ...rows]).flatMap((row, index) => [
    row,
    ...(details[index] ?? []).map((line) => line && `    ${line}`),
  ]);
}

/** Prints as many items as were asked for, however many of the API's pages that takes. */
export async function printList<Item>(read: ReadPage<Item>, options: PagingOptions, table: Table<Item>): Promise<void> {
  const list = await readPages(read, options);
  printData(list, options, ({ items }) => (items.length === 0 ? table.none : tabulate(items, table)));
  if (list.next !== null && !options.json) warn(`There are more. Add --all, or --cursor ${list.next}`);
}
