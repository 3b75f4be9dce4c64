const THREE_DIGITS = new Intl.NumberFormat('en', { maximumSignificantDigits: 3 });

/** A measured figure, or a dash for one that this system cannot give. */
export const figure = (value) => (Number.isFinite(value) ? THREE_DIGITS.format(value) : '-');

export const count = (value) => value.toLocaleString('en');

/** Shares of a core, and ratios. */
export const hundredths = (value) => (Number.isFinite(value) ? value.toFixed(2) : '-');

/** Standard output is kept for the results. */
export const progress = (text) => console.error(`  ${text}`);

/** Markdown that also reads well in a terminal. The first row is the head; the first column names the rows. */
export function table(rows) {
  const widths = rows[0].map((_, column) => Math.max(4, ...rows.map((row) => row[column].length)));
  const line = (cells) =>
    `| ${cells.map((cell, column) => cell[column ? 'padStart' : 'padEnd'](widths[column])).join(' | ')} |`;
  const rule = widths.map((width, column) => '-'.repeat(width - 1) + (column ? ':' : '-'));
  return [rows[0], rule, ...rows.slice(1)].map(line).join('\n');
}
