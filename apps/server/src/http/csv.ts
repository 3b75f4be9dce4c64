type Cell = string | number | boolean | null | undefined;

/** By heading. */
export type CsvColumns<Item> = Record<string, (item: Item) => Cell>;

/** Without it, Excel reads UTF-8 in the system's code page. */
const BYTE_ORDER_MARK = '\uFEFF';

/** What a spreadsheet would take for a formula, also in full-width signs or behind white space. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** Text is always quoted: in some regions a spreadsheet also splits a line at semicolons. */
function cellOf(value: Cell): string {
  if (typeof value !== 'string') return String(value ?? '');
  return `"${FORMULA.test(value) ? "'" : ''}${value.replaceAll('"', '""')}"`;
}

const lineOf = (cells: Cell[]): string => `${cells.map(cellOf).join(',')}\r\n`;

/** A chunk for each page, of which there must be at least one. The headings go with the first. */
export async function* csvOf<Item>(columns: CsvColumns<Item>, pages: AsyncIterable<Item[]>): AsyncGenerator<string> {
  const cells = Object.values(columns);
  let headings = BYTE_ORDER_MARK + lineOf(Object.keys(columns));
  for await (const items of pages) {
    yield headings + items.map((item) => lineOf(cells.map((cell) => cell(item)))).join('');
    headings = '';
  }
}
