import type { Wording } from '../changes.ts';

export interface Property {
  /** Tells it from its part's other properties, on either side. */
  key: string;
  label: string;
  /** In one spelling for all that mean the same. */
  value: string;
  /** Defaults to the value. */
  shown?: string;
  wording?: Wording;
  /** The value is the key of another part. */
  isReference?: boolean;
  /** The key of a second part that it belongs to, as a rule's cell does to a column. */
  column?: string;
  /** It is an order of these. Only the order of those that both sides have counts. */
  items?: string[];
  /** It says only that an element is there, which goes without saying once something in that element is listed. */
  isPresence?: boolean;
  /** It is not worth listing for a part that is added or removed. */
  isIncidental?: boolean;
  isLayout?: boolean;
}

/** What a reader thinks of as one thing: an element, a field, a rule, a step. */
export interface Part {
  key: string;
  /** As the file has it. Parts are paired by it. */
  id?: string;
  title: string;
  type: string;
  /** Parts that are left over are paired by each of these in turn. */
  likeness: (string | undefined)[];
  /** One that had no id is at last paired with the next that is left of this group, as an editor may have given it one. */
  group?: string;
  properties: Property[];
  /** The list that it is in, if the order there can be told. `owner` is a part's key. */
  place?: { owner: string; list: string; label: string; isLayout?: boolean };
  shownAt?: string[];
  isBorrowed?: boolean;
}

/** Gives each part a key of its own, also where ids are missing or repeated. */
export function keyMaker(): (id: string | undefined) => string {
  const taken = new Set<string>();
  return (id) => {
    const key = id && !taken.has(id) ? id : `\0${taken.size}`;
    taken.add(key);
    return key;
  };
}

export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string | undefined): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (key !== undefined && !groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}
