import type { Link } from './link.ts';
import type { World } from './world.ts';

type Moment = `${'before' | 'after'} a ${'commit' | 'statement'}`;

/** Each fault happens at one in so many of its chances. Those at a statement are rarer than at a commit of changes. */
const ODDS = {
  'request dropped': 15,
  'request delayed': 8,
  'request repeated': 4,
  'reply dropped': 12,
  'hint dropped': 5,
  'job abandoned': 15,
  'job overdue': 15,
  'job failed': 10,
  'connection cut': 20,
  'host frozen': 200,
  'host crashed': 100,
  'database away': 600,
};
const RARER_AT_A_STATEMENT = 25;

export type Fault = keyof typeof ODDS;
export const FAULTS = Object.keys(ODDS) as Fault[];

/** Decides what goes wrong. Each seed has its own mix, so that no kind of fault always hides another. */
export class Nemesis {
  isAwake = false;
  /** A start takes as much real time as a thousand steps. */
  crashesLeft = 0;
  readonly counts = new Map<Fault, number>();
  private readonly odds: Map<string, number>;

  constructor(private readonly world: World) {
    this.odds = new Map(Object.entries(ODDS).map(([fault, odds]) => [fault, odds * world.dice.pick([0.5, 1, 1, 3])]));
  }

  strikes(fault: Fault, where = '', rarer = 1): boolean {
    const { dice, timeline } = this.world;
    if (!this.isAwake || !dice.oneIn(Math.ceil((this.odds.get(fault) ?? 1) * rarer))) return false;
    this.counts.set(fault, (this.counts.get(fault) ?? 0) + 1);
    timeline.note(`FAULT ${fault} ${where}`);
    return true;
  }

  consider(link: Link, moment: Moment): void {
    const { world } = this;
    const { dice, timeline } = world;
    const { machine } = link;
    if (!machine.isUp) return;
    const strikes = (fault: Fault): boolean =>
      this.strikes(fault, `on ${machine.name}, ${moment}`, moment.endsWith('commit') ? 1 : RARER_AT_A_STATEMENT);
    if (strikes('connection cut')) link.cut();
    // Moving the end of a freeze would let what the host hears later overtake what it heard before.
    else if (timeline.now > machine.frozenUntil && strikes('host frozen'))
      machine.frozenUntil = timeline.now + dice.pick([200, 1500, 3000, 7000]);
    else if (this.crashesLeft > 0 && strikes('host crashed')) {
      this.crashesLeft--;
      world.crash(machine);
    } else if (world.hosts.every(({ isUp }) => isUp) && strikes('database away')) {
      world.databaseBackAt = timeline.now + dice.below(1500);
      for (const other of world.links) other.cut();
    }
  }
}
