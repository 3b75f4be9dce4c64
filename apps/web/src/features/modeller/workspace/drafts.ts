import type { Variables } from '@millrace/api';
import type { FileDraft } from './working-copy.ts';

type Kept<Value> = { id: string; at: number; value: Value };

interface Kinds {
  file: FileDraft;
  sample: Variables;
}

export type DraftStorage = Pick<Storage, 'length' | 'key' | 'getItem' | 'setItem' | 'removeItem'>;

/** A project's unsaved work, in the browser. Each page writes under keys of its own, so tabs never overwrite each other. */
export class Drafts {
  private readonly unkept = new Set<string>();
  private readonly waiting = new Set<string>();

  constructor(
    /** A function, since even naming `localStorage` throws where it is switched off. */
    private readonly storage: () => DraftStorage,
    private readonly prefix: string,
    private readonly page: string,
  ) {}

  /** False while the storage is full or switched off, and something would not survive a reload. */
  get areKept(): boolean {
    return this.unkept.size === 0;
  }

  write<Kind extends keyof Kinds>(kind: Kind, id: string, value: Kinds[Kind] | undefined): void {
    const key = this.keyOf(kind, id);
    this.unkept.delete(key);
    try {
      if (value === undefined) this.storage().removeItem(key);
      else this.storage().setItem(key, JSON.stringify({ id, at: Date.now(), value }));
    } catch {
      if (value !== undefined) this.unkept.add(key);
    }
  }

  /** Takes over the newest draft of each thing. An older one, of another tab, waits for `adoptNext`. */
  adopt<Kind extends keyof Kinds>(kind: Kind): Map<string, Kinds[Kind]> {
    const found = this.list<Kinds[Kind]>(kind);
    for (const { key } of found) this.waiting.add(key);
    const adopted = new Map<string, Kinds[Kind]>();
    for (const id of new Set(found.map((one) => one.id))) {
      const value = this.adoptNext(kind, id);
      if (value) adopted.set(id, value);
    }
    return adopted;
  }

  /** Only among those that were there when the page was opened: a later one belongs to a tab that is alive. */
  adoptNext<Kind extends keyof Kinds>(kind: Kind, id: string): Kinds[Kind] | undefined {
    const candidates = this.waiting.size > 0 ? this.list<Kinds[Kind]>(kind) : [];
    const [next] = candidates
      .filter((one) => one.id === id && this.waiting.has(one.key))
      .sort((one, other) => other.at - one.at);
    if (!next) return undefined;
    this.waiting.delete(next.key);
    this.storage().removeItem(next.key);
    this.write(kind, id, next.value);
    return next.value;
  }

  private keyOf(kind: string, id: string): string {
    return `${this.prefix}:${kind}:${this.page}:${id}`;
  }

  private list<Value>(kind: string): (Kept<Value> & { key: string })[] {
    try {
      const storage = this.storage();
      return Array.from({ length: storage.length }, (_, index) => storage.key(index) ?? '')
        .filter((key) => key.startsWith(`${this.prefix}:${kind}:`))
        .map((key) => ({ ...(JSON.parse(storage.getItem(key) ?? '') as Kept<Value>), key }));
    } catch {
      return [];
    }
  }
}
