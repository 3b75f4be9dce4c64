import { useEffect, useMemo, useRef, useState } from 'react';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { useFiles, type WorkspaceFile } from '../workspace/index.ts';
import { askEngine } from './engine-client.ts';
import type { Misfit, Move, RunRequest, Snapshot } from './snapshot.ts';
import { freshClock, runName, type StoredRun } from './stored-run.ts';

export interface Run {
  /** The last one that arrived. It stays while the next is worked out. */
  snapshot?: Snapshot;
  /** Why there is no current one. */
  failure?: string;
  isBusy: boolean;
  clock: string;
  moves: Move[];
  /** The moves that are made, with all that it takes to make them again. */
  request: RunRequest;
  /** Gives the reason if the move cannot be made. The run is then as it was. */
  make(this: void, move: Move): Promise<Misfit | undefined>;
  goTo(this: void, at: number): void;
  startOver(this: void): void;
  retry(this: void): void;
}

interface Answer {
  files: unknown;
  key: string;
  snapshot?: Snapshot;
  failure?: string;
}

const keyOf = ({ diagram, clock, moves }: RunRequest): string => JSON.stringify([diagram, clock, moves]);
export const reasonOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The run of a diagram. It is kept in this browser, and replayed on the files as they are now. */
export function useRun(diagram: WorkspaceFile): Run {
  const files = useFiles();
  const [blank] = useState((): StoredRun => ({ clock: freshClock(), moves: [], at: 0 }));
  const [run, setRun] = useStoredDraft(runName(diagram.id), blank);
  const [answer, setAnswer] = useState<Answer>();
  const [isMaking, setMaking] = useState(false);
  const making = useRef(false);
  const request = useMemo(
    (): RunRequest => ({
      files: files.filter(({ kind }) => kind !== 'scenario'),
      diagram: diagram.name,
      clock: run.clock,
      moves: run.moves.slice(0, run.at),
    }),
    [files, diagram.name, run],
  );
  const isCurrent = answer?.files === files && answer.key === keyOf(request);

  useEffect(() => {
    if (isCurrent) return undefined;
    let isWanted = true;
    const take = (outcome: Partial<Answer>): void => {
      if (isWanted) setAnswer({ files, key: keyOf(request), ...outcome });
    };
    askEngine('play', request).then(
      (snapshot) => take({ snapshot }),
      (error: unknown) => take({ failure: reasonOf(error) }),
    );
    return () => void (isWanted = false);
  }, [isCurrent, files, request]);

  const made = request.moves.slice(0, answer?.snapshot?.played ?? 0);

  async function make(move: Move): Promise<Misfit | undefined> {
    // A second click was aimed at what the first has already changed.
    if (making.current || !isCurrent) return undefined;
    making.current = true;
    setMaking(true);
    try {
      const next = { ...request, moves: [...made, move] };
      const snapshot = await askEngine('play', next);
      if (snapshot.misfit) return snapshot.misfit;
      setRun({ clock: run.clock, moves: next.moves, at: next.moves.length });
      setAnswer({ files, key: keyOf(next), snapshot });
      return undefined;
    } catch (error) {
      return { message: reasonOf(error) };
    } finally {
      making.current = false;
      setMaking(false);
    }
  }

  return {
    snapshot: answer?.snapshot,
    failure: isCurrent ? answer.failure : undefined,
    isBusy: isMaking || !isCurrent,
    clock: run.clock,
    moves: run.moves,
    request: { ...request, moves: made },
    make,
    goTo: (at) => setRun({ ...run, at }),
    startOver: () => setRun({ clock: freshClock(), moves: [], at: 0 }),
    retry: () => setAnswer(undefined),
  };
}
