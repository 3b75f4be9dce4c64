import { groupBy } from './read/part.ts';

/** Pairs what has the same first key, then of the rest what has the same second, and so on. It maps after to before. */
export function pairUp<Item>(
  before: readonly Item[],
  after: readonly Item[],
  keysOf: (item: Item) => (string | undefined)[],
): Map<Item, Item> {
  const keys = new Map([...before, ...after].map((item) => [item, keysOf(item)]));
  const rounds = [...keys.values()].reduce((most, { length }) => Math.max(most, length), 0);
  const [pairs, left] = [new Map<Item, Item>(), new Set(before)];
  for (let round = 0; round < rounds; round++) {
    const candidates = groupBy([...left].reverse(), (item) => keys.get(item)?.[round]);
    for (const item of after) {
      const key = pairs.has(item) ? undefined : keys.get(item)?.[round];
      const match = key === undefined ? undefined : candidates.get(key)?.pop();
      if (match === undefined) continue;
      pairs.set(item, match);
      left.delete(match);
    }
  }
  return pairs;
}

/** The fewest of these positions whose removal leaves the rest rising: what was moved, rather than what made way. */
export function outOfOrder(positions: readonly number[]): Set<number> {
  interface Run {
    last: number;
    earlier: Run | undefined;
  }
  const runs: Run[] = [];
  for (const position of positions) {
    let [low, high] = [0, runs.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((runs[middle]?.last ?? 0) < position) low = middle + 1;
      else high = middle;
    }
    runs[low] = { last: position, earlier: runs[low - 1] };
  }
  const moved = new Set(positions);
  for (let run = runs.at(-1); run; run = run.earlier) moved.delete(run.last);
  return moved;
}
