// What a client did and was told, in a file of its own. An intent is written before its call, and an answer after it.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Payment, Route, Step, Tokens } from './saga.ts';

export type Entry = { saga: string } & (
  | { type: 'starting'; route: Route }
  | { type: 'started'; executionId: string }
  | { type: 'publishing' | 'published'; payment: Payment; token: string }
  /** A worker has a job, in whose variables it has `seen` these tokens, and is about to answer with `token`. */
  | {
      type: 'completing';
      step: Step;
      token: string;
      operationKey: string;
      compensates: string | null;
      seen: Tokens;
      /** What `charge` sets the timer to. */
      dueAt?: number;
    }
  | { type: 'completed' | 'refused'; step: Step; token: string }
  | { type: 'ended'; status: string; seen: Tokens }
  /** An answer that no fault excuses. */
  | { type: 'error'; detail: string }
);

export type Line = Entry & { at: number };
export type LineOf<Type extends Line['type']> = Line & { type: Type };

export const linesOf = <Type extends Line['type']>(lines: Line[], type: Type) =>
  lines.filter((line): line is LineOf<Type> => line.type === type);

const ENDING = '.jsonl';

/** It keeps nothing in memory, so what it has written survives `kill -9`. */
export class Log {
  private file: number | undefined;

  constructor(folder: string, name: string) {
    this.file = openSync(join(folder, name + ENDING), 'wx');
  }

  write(...entries: Entry[]): void {
    if (this.file === undefined) return;
    const at = Date.now();
    writeFileSync(this.file, entries.map((entry) => `${JSON.stringify({ at, ...entry })}\n`).join(''));
  }

  close(): void {
    if (this.file !== undefined) closeSync(this.file);
    this.file = undefined;
  }
}

/** All the clients' lines, oldest first. */
export async function readLogs(folder: string): Promise<Line[]> {
  const names = (await readdir(folder)).filter((name) => name.endsWith(ENDING));
  const texts = await Promise.all(names.map((name) => readFile(join(folder, name), 'utf8')));
  // After the last line break comes nothing, or a line that a kill cut short.
  const lines = texts.flatMap((text) => text.split('\n').slice(0, -1)).map((line) => JSON.parse(line) as Line);
  return lines.sort((one, other) => one.at - other.at);
}
