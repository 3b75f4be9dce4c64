/** Gives the index of the lane that goes next, out of `count` that have work; or nothing, to leave them for later. */
export type PickLane = (count: number) => number | undefined;

interface Errand {
  lane: string;
  run(): void;
}

/** Work that keeps its order within a lane. Unless told to pick, it keeps its order across lanes too. */
export class Lanes {
  private readonly errands: Errand[] = [];
  private readonly pick?: PickLane;

  constructor(pick?: PickLane) {
    this.pick = pick;
  }

  add(lane: string, run: () => void): void {
    this.errands.push({ lane, run });
  }

  /** Runs one errand, and says whether there was any. */
  runNext(): boolean {
    const errand = this.pick ? this.takeFromAnyLane(this.pick) : this.errands.shift();
    errand?.run();
    return errand !== undefined;
  }

  private takeFromAnyLane(pick: PickLane): Errand | undefined {
    const lanes = [...new Set(this.errands.map(({ lane }) => lane))];
    const picked = lanes.length === 0 ? undefined : lanes[pick(lanes.length) ?? -1];
    if (picked === undefined) return undefined;
    const first = this.errands.findIndex(({ lane }) => lane === picked);
    return this.errands.splice(first, 1)[0];
  }
}
