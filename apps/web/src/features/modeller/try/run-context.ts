import type { JsonObject } from '@millrace/feel';
import { createContext, use, useState } from 'react';
import type { Misfit, Move, Snapshot } from './snapshot.ts';
import type { Run } from './use-run.ts';
import { misfitInWords } from './words.ts';

export interface ShownRun extends Run {
  snapshot: Snapshot;
  /** What was entered where. It outlasts its move, so that a step back finds the form as it was left. */
  typed: Record<string, JsonObject | undefined>;
  setTyped(this: void, key: string, variables: JsonObject): void;
}

export const RunContext = createContext<ShownRun | undefined>(undefined);

export function useShownRun(): ShownRun {
  const run = use(RunContext);
  if (!run) throw new Error('No run is shown.');
  return run;
}

export function useTyped(key: string, initial: JsonObject): [JsonObject, (variables: JsonObject) => void] {
  const { typed, setTyped } = useShownRun();
  return [(Object.hasOwn(typed, key) && typed[key]) || initial, (variables) => setTyped(key, variables)];
}

export interface Mover {
  move(this: void, move: Move): void;
  refusal?: string;
}

/** Makes moves for one control, and keeps the reason for the last refusal to show beside it. */
export function useMover(
  options: { onDone?: () => void; reword?: (misfit: Misfit) => string | undefined } = {},
): Mover {
  const { make, snapshot } = useShownRun();
  const [refused, setRefused] = useState<{ at: Snapshot; reason: string }>();
  async function move(next: Move): Promise<void> {
    const misfit = await make(next);
    if (!misfit) return options.onDone?.();
    setRefused({ at: snapshot, reason: options.reword?.(misfit) ?? misfitInWords(misfit, snapshot.names) });
  }
  return { move: (next) => void move(next), refusal: refused?.at === snapshot ? refused.reason : undefined };
}
