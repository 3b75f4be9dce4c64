/** Characters that steer a terminal, or reorder what it shows. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

const escape = (character: string): string =>
  character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** One line that shows users' text without obeying it. The escapes are JSON's, so a line of JSON keeps its meaning. */
export const printable = (text: string): string => text.replaceAll(UNPRINTABLE, escape);

function write(stream: NodeJS.WriteStream, lines: readonly string[]): void {
  if (lines.length > 0) stream.write(`${lines.map(printable).join('\n')}\n`);
}

export const print = (lines: string | readonly string[]): void => write(process.stdout, [lines].flat());

/** For errors and hints, which must stay out of what a pipe reads. */
export const warn = (...lines: string[]): void => write(process.stderr, lines);

export const printJson = (data: unknown): void => print(JSON.stringify(data, null, 2).split('\n'));

export interface OutputOptions {
  json?: boolean;
}

export function printData<Data>(
  data: Data,
  { json }: OutputOptions,
  describe: (data: Data) => string | string[],
): void {
  if (json) printJson(data);
  else print(describe(data));
}

/** Aligns cells in columns. Nothing is cut: a long cell only pushes the rest of its own row to the right. */
export function columns(rows: readonly (readonly (string | number)[])[]): string[] {
  const WIDEST = 60;
  const cells = rows.map((row) => row.map((cell) => printable(String(cell))));
  const widths: number[] = [];
  for (const row of cells) {
    row.forEach(({ length }, index) => (widths[index] = Math.max(widths[index] ?? 0, length > WIDEST ? 0 : length)));
  }
  return cells.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}

export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** A reader that has seen enough, as `head` does, is no failure. A full disk is. */
export function watchOutput(): void {
  process.stderr.on('error', () => undefined);
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code === 'EPIPE' || error.code === 'ECONNRESET') return;
    warn(`error: The output could not be written (${error.message}).`);
    process.exitCode = 1;
  });
}
