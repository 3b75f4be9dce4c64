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

  /** Takes over the newest draft of each thing. An older one, of another tab, stays for the next page. */
  adopt<Kind extends keyof Kinds>(kind: Kind): Map<string, Kinds[Kind]> {
    const adopted = new Map<string, Kinds[Kind]>();
    for (const { key, id, value } of this.list<Kinds[Kind]>(kind).sort((one, other) => other.at - one.at)) {
      if (adopted.has(id)) continue;
      adopted.set(id, value);
      this.storage().removeItem(key);
      this.write(kind, id, value);
    }
    return adopted;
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
