export interface Random {
  /** A whole number from 0 up to, and not including, `bound`. */
  below: (bound: number) => number;
  pick: <Item>(items: readonly Item[]) => Item;
}

/** The same seed gives the same numbers, so a failure can be replayed. */
export function seeded(seed: number): Random {
  let state = (seed * 7919 + 104_729) % 2_147_483_647;
  const below = (bound: number): number => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor((state / 2_147_483_647) * bound);
  };
  const pick = <Item>(items: readonly Item[]): Item => {
    const item = items[below(items.length)];
    if (item === undefined) throw new Error('There is nothing to pick from.');
    return item;
  };
  return { below, pick };
}
