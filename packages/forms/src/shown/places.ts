import type { Json } from '@millrace/feel';
import { copyOf, isObject, isScalar, valueAt } from '../json.ts';

/** Somewhere that a name or path in a form may lead. */
export interface Place {
  /** `.name` in FEEL, which reaches into each item of a list. */
  member(name: string): Place[];
  /** What a loop or filter visits: the items of a list, else the value itself. */
  items(): Place[];
  /** Whether a name is sure to be found here, and so never further out. */
  has(name: string): boolean;
  /** `outline` is whether it is there, a list's length, and a plain value itself. */
  keep(what: 'whole' | 'outline' | 'length'): void;
}

/** A value that is typed or computed, and so is nowhere in the variables. */
export const ELSEWHERE: Place = {
  member: () => [ELSEWHERE],
  items: () => [ELSEWHERE],
  has: () => false,
  keep: () => {},
};

/** A position in the variables, which may be empty. It remembers how much of its value the form reads. */
export class Spot implements Place {
  /** Whether the person may put a value here. */
  isField = false;
  /** For a dynamic list: a row that the person may add. */
  newRow: Spot | undefined;
  // There is a spot for each field of each row, so most have no map, and none has a set.
  private children: Map<string | number, Spot> | undefined;
  private readonly kept = { whole: false, outline: false, length: false, plain: false };

  constructor(
    readonly value: Json | undefined,
    readonly isInRow: boolean = false,
  ) {}

  at(step: string | number): Spot {
    const child =
      this.children?.get(step) ?? new Spot(valueAt(this.value, [step]), this.isInRow || typeof step === 'number');
    (this.children ??= new Map()).set(step, child);
    return child;
  }

  /** The stored rows, and a new one. */
  rows(): Spot[] {
    const stored = Array.isArray(this.value) ? this.value.map((_, index) => this.at(index)) : [];
    return this.newRow ? [...stored, this.newRow] : stored;
  }

  member(name: string): Place[] {
    if (!this.isList()) return this.isField ? [this.at(name), ELSEWHERE] : [this.at(name)];
    return this.items().flatMap((item) => item.member(name));
  }

  items(): Place[] {
    this.kept.length = true;
    const stored = this.isList() ? this.rows() : this.value === undefined && !this.children ? [] : [this];
    return this.isField ? [...stored, ELSEWHERE] : stored;
  }

  has(name: string): boolean {
    const child = this.children?.get(name);
    return valueAt(this.value, [name]) !== undefined || child?.isField === true || child?.newRow !== undefined;
  }

  /** `plain` is for a field that shows nothing of a list or an object. */
  keep(what: 'whole' | 'outline' | 'length' | 'plain'): void {
    this.kept[what] = true;
  }

  isList(): boolean {
    return Array.isArray(this.value) || this.newRow !== undefined;
  }

  /** What the form reads of the value. An item of a list that it does not read becomes null. */
  shown(): Json | undefined {
    const { value, kept } = this;
    if (value === undefined) return undefined;
    if (kept.whole) return copyOf(value);
    if (isScalar(value)) return kept.plain || kept.outline ? value : undefined;
    if (isObject(value)) {
      const entries = Object.keys(value).flatMap((name): [string, Json][] => {
        const part = this.children?.get(name)?.shown();
        return part === undefined ? [] : [[name, part]];
      });
      return entries.length > 0 || kept.outline ? Object.fromEntries(entries) : undefined;
    }
    const items = value.map((_, index) => this.children?.get(index)?.shown());
    const isRead = kept.length || kept.outline || items.some((item) => item !== undefined);
    return isRead ? items.map((item) => item ?? null) : undefined;
  }
}

/** A context that form-js makes: the entries of `data`, and some names of its own, each also as `_name_`. */
export function contextOf(data: Place[], specials: Record<string, Place[]>): Place {
  const special = (name: string): Place[] | undefined => (Object.hasOwn(specials, name) ? specials[name] : undefined);
  const context: Place = {
    member: (name) =>
      special(/^_(\w+)_$/.exec(name)?.[1] ?? '') ?? [
        ...data.flatMap((place) => place.member(name)),
        ...((data.length > 0 && data.every((place) => place.has(name)) ? undefined : special(name)) ?? []),
      ],
    items: () => [context],
    has: (name) => special(name) !== undefined || data.every((place) => place.has(name)),
    keep: (what) => {
      if (what === 'whole') for (const place of [...data, ...Object.values(specials).flat()]) place.keep(what);
    },
  };
  return context;
}
