import { Injectable } from '@nestjs/common';
import { Routine } from '../support/routine.ts';
import { Shutdown } from '../support/shutdown.ts';
import { Peers } from './peers.ts';

/** Background work that the nodes take turns at. Now and then two do it at once, or a period is skipped. */
@Injectable()
export class Chores {
  constructor(
    private readonly peers: Peers,
    private readonly shutdown: Shutdown,
  ) {}

  /** The first round is at once and out of turn, since nodes that are replaced often might never get one. */
  every(what: string, everyMs: number, work: () => Promise<unknown>): void {
    let rounds = 0;
    const round = async (): Promise<void> => {
      if (rounds++ === 0 || this.peers.hasTurn(what, everyMs)) await work();
    };
    new Routine(what, everyMs, this.shutdown, round).runWithin(0);
  }
}
