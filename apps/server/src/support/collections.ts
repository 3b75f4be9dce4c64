export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const chunksOf = <Item>(items: Item[], size: number): Item[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, index) => items.slice(index * size, (index + 1) * size));

export const distinct = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

/** A broken invariant is a bug in Millrace, never the caller's fault. */
export function must<Value>(value: Value | undefined | null, what: string): Value {
  if (value == null) throw new Error(`Invariant broken: there is no ${what}`);
  return value;
}
