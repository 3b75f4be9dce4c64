import type { Progress } from '@millrace/server';
import { printable, warn } from '../output.ts';

const TERMINAL_EVERY_MS = 200;
const LOG_EVERY_MS = 5000;
const CLEAR_LINE = '\r\u001b[K';

export const inMegabytes = (bytes: number): string => `${Math.max(0.1, bytes / 1e6).toFixed(1)} MB`;

export function describeProgress(verb: string, { table, rows, totalRows, bytes }: Progress): string {
  const percent = Math.floor((100 * rows) / totalRows);
  return `${verb}: ${percent}%, ${rows} of ${totalRows} rows, ${inMegabytes(bytes)} (${table})`;
}

/** On standard error: one line that changes in a terminal, and a line now and then in a log. */
export async function withProgress<Result>(
  verb: string,
  work: (show: (progress: Progress) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  let shownAt = -Infinity;
  const show = (progress: Progress): void => {
    const isDue = performance.now() - shownAt >= (stderr.isTTY ? TERMINAL_EVERY_MS : LOG_EVERY_MS);
    if (!isDue && progress.rows < progress.totalRows) return;
    shownAt = performance.now();
    const line = describeProgress(verb, progress);
    if (stderr.isTTY) stderr.write(CLEAR_LINE + printable(line).slice(0, (stderr.columns || 80) - 1));
    else warn(line);
  };
  try {
    return await work(show);
  } finally {
    if (stderr.isTTY) stderr.write(CLEAR_LINE);
  }
}
