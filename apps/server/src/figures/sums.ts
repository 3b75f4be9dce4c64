import type { Entry } from './measures.ts';

/** Adds up entries that count the same thing. */
export class Sums {
  /** By definition and subject. Making one name of all four parts would cost more than the rest of the counting. */
  private readonly groups = new Map<string, Map<string, Entry[]>>();

  add(entry: Entry, sign: 1 | -1 = 1): void {
    const { definition, subject, measure, minute } = entry;
    let subjects = this.groups.get(definition);
    if (!subjects) this.groups.set(definition, (subjects = new Map<string, Entry[]>()));
    let sums = subjects.get(subject);
    if (!sums) subjects.set(subject, (sums = []));
    let sum = sums.find((one) => one.measure === measure && one.minute === minute);
    if (!sum) sums.push((sum = { definition, measure, subject, minute, count: 0, total: 0, longest: 0 }));
    sum.count += sign * entry.count;
    sum.total += sign * entry.total;
    sum.longest = Math.max(sum.longest, entry.longest);
  }

  /** Those that have not come to nothing. */
  entries(): Entry[] {
    const entries: Entry[] = [];
    for (const subjects of this.groups.values()) {
      for (const sums of subjects.values()) for (const sum of sums) if (sum.count || sum.total) entries.push(sum);
    }
    return entries;
  }
}
