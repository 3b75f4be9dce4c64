/** Workers that have not asked for this long are held up by their own work, and would gain nothing from our time. */
const FRESH_MS = 100;

/** Knows in which partitions more jobs wait than their workers have just asked for. */
export class Backlogs {
  /** When each group of polls last left jobs behind, by `performance.now()`. */
  private readonly partitions = new Map<number, Map<string, number>>();

  note(partition: number, group: string, isBehind: boolean): void {
    const groups = this.freshIn(partition);
    if (isBehind) groups.set(group, performance.now());
    else groups.delete(group);
  }

  existIn(partition: number): boolean {
    return this.freshIn(partition).size > 0;
  }

  private freshIn(partition: number): Map<string, number> {
    const groups = this.partitions.get(partition) ?? new Map<string, number>();
    this.partitions.set(partition, groups);
    for (const [group, at] of groups) if (performance.now() - at > FRESH_MS) groups.delete(group);
    return groups;
  }
}
