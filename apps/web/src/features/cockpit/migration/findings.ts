import type { MigrationCheck, MigrationFinding } from '@millrace/api';

export interface Findings {
  checked: number;
  movable: number;
  /** Those that cannot move come first. */
  checks: MigrationCheck[];
  /** By element, how many instances are there, and how many it stops. */
  active: Map<string, number>;
  stopped: Map<string, number>;
  /** The most frequent first. */
  obstacles: Counted[];
  notes: Counted[];
}

export type Counted = MigrationFinding & { count: number };

function countEach(lists: (string | undefined)[][]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const list of lists)
    for (const id of new Set(list)) if (id !== undefined) counts.set(id, (counts.get(id) ?? 0) + 1);
  return counts;
}

function counted(findings: MigrationFinding[]): Counted[] {
  const byMessage = new Map<string, Counted>();
  for (const one of findings)
    byMessage.set(one.message, { ...one, count: (byMessage.get(one.message)?.count ?? 0) + 1 });
  return [...byMessage.values()].sort((one, other) => other.count - one.count);
}

export function sumUp(checks: MigrationCheck[]): Findings {
  const movable = checks.filter(({ canMigrate }) => canMigrate);
  return {
    checked: checks.length,
    movable: movable.length,
    checks: [...checks.filter(({ canMigrate }) => !canMigrate), ...movable],
    active: countEach(checks.map(({ active = [] }) => active)),
    stopped: countEach(checks.map(({ obstacles }) => obstacles.map(({ elementId }) => elementId))),
    obstacles: counted(checks.flatMap(({ obstacles }) => obstacles)),
    notes: counted(checks.flatMap(({ notes }) => notes)),
  };
}
