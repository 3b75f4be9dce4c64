import type { Misfit, Move, RunRequest, Snapshot } from '../snapshot.ts';
import { chaptersOf } from './chapters.ts';
import { offersOf } from './offers.ts';
import { Session } from './session.ts';
import { instancesOf, sheetsOf } from './sheets.ts';
import { Sources } from './sources.ts';
import { listenedFor, startsOf } from './starts.ts';

const isPrefix = (some: Move[], all: Move[]): boolean =>
  JSON.stringify(some) === JSON.stringify(all.slice(0, some.length));

/** The engine decides the same from the same moves, so a step backwards is a replay of one move fewer. */
export class Player {
  private last?: { key: string; session: Session };

  async play({ files, diagram, clock, moves }: RunRequest): Promise<Snapshot> {
    const key = JSON.stringify([files, diagram, clock]);
    const known = this.last?.key === key ? this.last.session : undefined;
    this.last = undefined;
    const sources = known?.sources ?? new Sources(files, diagram, Date.parse(clock));
    let session = known && isPrefix(known.moves, moves) ? known : new Session(sources, clock);
    const misfit = session.misfit ?? (sources.faults.length > 0 ? undefined : await makeAll(session, moves));
    if (misfit && !session.misfit) {
      const fitting = session.moves;
      session = new Session(sources, clock);
      await makeAll(session, fitting);
    }
    this.last = { key, session };
    return snapshotOf(session, misfit);
  }
}

async function makeAll(session: Session, moves: Move[]): Promise<Misfit | undefined> {
  for (const move of moves.slice(session.moves.length)) {
    const misfit = await session.make(move);
    if (misfit) return misfit;
  }
  return undefined;
}

function snapshotOf(session: Session, misfit: Misfit | undefined): Snapshot {
  const { faults, missing, names } = session.sources;
  const canRun = faults.length === 0 && !session.misfit;
  return {
    faults,
    missing,
    names,
    now: session.host.now,
    played: session.moves.length,
    misfit,
    starts: canRun ? startsOf(session) : [],
    ...(canRun ? offersOf(session) : { offers: [], moreOffers: 0 }),
    chapters: canRun ? chaptersOf(session) : [],
    sheets: sheetsOf(session),
    instances: canRun ? instancesOf(session) : [],
    listensFor: { message: listenedFor(session, 'message'), signal: listenedFor(session, 'signal') },
  };
}
