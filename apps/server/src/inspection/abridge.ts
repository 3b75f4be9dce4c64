import type { Json } from '@millrace/api';

/** About how many characters of one value an answer holds. */
const ROOM = 4000;
const [MOST_MEMBERS, MEMBER_ROOM] = [100, 400];
/** A text is never cut shorter, so ids and names stay whole. */
const SHORTEST_TEXT = 256;

/** Copies values in their own shapes, leaving out the ends of long texts, lists and objects. */
export class Abridger {
  private isCut = false;
  private room = 0;

  /** To spread into the answer. */
  get note(): { abridged?: true } {
    return this.isCut ? { abridged: true } : {};
  }

  of<Value extends Json>(value: Value, room = ROOM): Value {
    this.room = room;
    return this.copy(value) as Value;
  }

  /** Gives each member a little room of its own, so that a long one does not crowd out the names of the others. */
  members(record: Record<string, Json>): Record<string, Json> {
    const entries = this.first(Object.entries(record));
    return Object.fromEntries(entries.map(([name, value]) => [this.of(name, 0), this.of(value, MEMBER_ROOM)]));
  }

  first<Item>(items: Item[]): Item[] {
    this.isCut ||= items.length > MOST_MEMBERS;
    return items.slice(0, MOST_MEMBERS);
  }

  private copy(value: Json): Json {
    if (typeof value === 'string') {
      const length = Math.max(this.room, SHORTEST_TEXT);
      this.room -= value.length + 2;
      if (value.length <= length) return value;
      this.isCut = true;
      return `${value.slice(0, length).replace(/[\ud800-\udbff]$/, '')}…`;
    }
    this.room -= 4;
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) return this.whileRoom(value, (item) => this.copy(item));
    return Object.fromEntries(
      this.whileRoom(Object.entries(value), ([name, part]) => [this.copy(name) as string, this.copy(part)] as const),
    );
  }

  private whileRoom<Item, Copy>(items: Item[], copyOf: (item: Item) => Copy): Copy[] {
    const copies: Copy[] = [];
    for (const item of items) {
      if (this.room <= 0) break;
      copies.push(copyOf(item));
    }
    this.isCut ||= copies.length < items.length;
    return copies;
  }
}

export function abridged(value: Json): { value: Json; abridged?: true } {
  const abridger = new Abridger();
  return { value: abridger.of(value), ...abridger.note };
}
