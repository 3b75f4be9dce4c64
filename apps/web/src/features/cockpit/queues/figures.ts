import type { JobType, QueueFigures, TaskQueue } from '@millrace/api';

export type Line = JobType | TaskQueue;
export type Trouble = 'paused' | 'atLimit' | 'noWorker' | 'busy';

export const nameOf = (line: Line): string => ('type' in line ? line.type : line.taskQueue);

/** What keeps its jobs waiting, as far as its own figures tell. A worker with no free slot does not poll. */
export function troubleOf(line: Line): Trouble | undefined {
  if ('paused' in line && line.paused) return 'paused';
  if (line.available === 0) return undefined;
  if (line.concurrency !== null && line.leased >= line.concurrency) return 'atLimit';
  if (line.workers > 0) return undefined;
  return line.leased > 0 ? 'busy' : 'noWorker';
}

export type TypedLimits = Record<'concurrency' | 'count' | 'per', string>;

interface ReadLimits {
  limits: { concurrency?: number; rate?: { count: number; per: string } };
  invalid: (keyof TypedLimits)[];
}

const MAX_AMOUNT = 1_000_000_000;

export const typedLimits = ({ concurrency, rate }: Pick<QueueFigures, 'concurrency' | 'rate'>): TypedLimits => ({
  concurrency: String(concurrency ?? ''),
  count: String(rate?.count ?? ''),
  per: rate?.per ?? '1s',
});

/** An empty amount lifts its limit, and a mistyped one never does. The server reads the duration. */
export function readLimits(typed: TypedLimits): ReadLimits {
  const invalid: ReadLimits['invalid'] = [];
  const [concurrency, count] = (['concurrency', 'count'] as const).map((name) => {
    const text = typed[name].trim();
    if (/^[1-9]\d*$/.test(text) && Number(text) <= MAX_AMOUNT) return Number(text);
    if (text !== '') invalid.push(name);
    return undefined;
  });
  const per = typed.per.trim();
  if (count !== undefined && per === '') invalid.push('per');
  return { limits: { concurrency, rate: count === undefined ? undefined : { count, per } }, invalid };
}
