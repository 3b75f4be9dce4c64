import type { Move } from './snapshot.ts';

/** All that is kept of a run. The rest is replayed from it. */
export interface StoredRun {
  clock: string;
  moves: Move[];
  /** How many of them are made. Those after it were stepped back over. */
  at: number;
}

export const runName = (diagramId: string): string => `try:${diagramId}`;

/** Today's date, so that forms and formulas about dates behave as they would today. */
export const freshClock = (): string => new Date(Math.floor(Date.now() / 60_000) * 60_000).toISOString();
