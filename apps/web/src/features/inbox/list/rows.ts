import type { InboxItem, Page } from '@millrace/api';

export interface Row {
  item: InboxItem;
  /** It has left the list, and only keeps its place. */
  isGone: boolean;
}

export interface Arrangement {
  rows: Row[];
  /** How many have arrived that would push other rows down. */
  heldBack: number;
}

const keysOf = (items: InboxItem[]): Set<string> => new Set(items.map(({ key }) => key));
const present = (item: InboxItem): Row => ({ item, isGone: false });

/** Every row stays where it is. Only what belongs after the last one is added. */
export function holdStill(shown: Row[], fresh: InboxItem[]): Arrangement {
  const byKey = new Map(fresh.map((item) => [item.key, item]));
  const known = keysOf(shown.map(({ item }) => item));
  const end = fresh.findLastIndex(({ key }) => known.has(key)) + 1;
  const kept = shown.map(({ item }) => ({ item: byKey.get(item.key) ?? item, isGone: !byKey.has(item.key) }));
  return {
    rows: [...kept, ...fresh.slice(end).map(present)],
    heldBack: fresh.slice(0, end).filter(({ key }) => !known.has(key)).length,
  };
}

/** The list as it is now. The open row keeps its place even if it has left, so that it still has a next one. */
export function catchUp(shown: Row[], fresh: InboxItem[], openKey: string | undefined): Arrangement {
  const rows = fresh.map(present);
  const place = shown.findIndex(({ item }) => item.key === openKey);
  const open = shown[place];
  if (open && !fresh.some(({ key }) => key === openKey)) {
    const keys = keysOf(fresh);
    const above = shown.slice(0, place).findLast(({ item }) => keys.has(item.key));
    rows.splice(fresh.findIndex(({ key }) => key === above?.item.key) + 1, 0, { item: open.item, isGone: true });
  }
  return { rows, heldBack: 0 };
}

/** What to open once `key` is dealt with: the row below it, or else the first. */
export function nextAfter(rows: Row[], key: string): InboxItem | undefined {
  const place = rows.findIndex(({ item }) => item.key === key);
  const others = [...rows.slice(place + 1), ...rows.slice(0, Math.max(place, 0))];
  return others.find(({ item, isGone }) => !isGone && !item.ending)?.item;
}

/** Puts a newly read start of the list in place of the old one, and keeps what has been loaded beyond it. */
export function withHead(loaded: Page<InboxItem> | undefined, head: Page<InboxItem>): Page<InboxItem> {
  if (!loaded || head.next === null || loaded.items.length <= head.items.length) return head;
  const inHead = keysOf(head.items);
  const end = loaded.items.slice(0, head.items.length).findLastIndex(({ key }) => inHead.has(key)) + 1;
  if (end === 0) return head;
  const rest = loaded.items.slice(end).filter(({ key }) => !inHead.has(key));
  return { items: [...head.items, ...rest], next: loaded.next };
}

export function withTail(loaded: Page<InboxItem>, tail: Page<InboxItem>): Page<InboxItem> {
  const known = keysOf(loaded.items);
  return { items: [...loaded.items, ...tail.items.filter(({ key }) => !known.has(key))], next: tail.next };
}
