import type { ReactNode } from 'react';
import { formatExactTime, formatRelativeTime } from '../i18n/format.ts';
import { Store, useStore } from '../store.ts';

const TICK_MS = 30_000;

const ticks = new Store(0);
setInterval(() => ticks.set(ticks.get() + 1), TICK_MS);

/** The present, for what changes as time passes. The component renders again twice a minute. */
export function useNow(): number {
  useStore(ticks);
  return Date.now();
}

/** "5 minutes ago", with the exact time and zone on hover. */
export function RelativeTime({ time, className }: { time: string; className?: string }): ReactNode {
  const now = useNow();
  return (
    <time dateTime={time} title={formatExactTime(time)} className={className}>
      {formatRelativeTime(time, now)}
    </time>
  );
}
