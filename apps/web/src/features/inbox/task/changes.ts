import type { TaskDetail } from '@millrace/api';
import { differences, type Difference } from './edits.ts';

/** What in an approval's evidence is different now from what it was at `revision`. */
export function evidenceChangesSince({ approval }: TaskDetail, revision: number): Difference[] {
  const later = approval?.changes.filter((change) => change.revision > revision) ?? [];
  return [...new Set(later.map(({ name }) => name))].flatMap((name) => {
    const steps = later.filter((change) => change.name === name);
    return differences(steps[0]?.before, steps.at(-1)?.after, name.split('.'));
  });
}

/** All that someone who looked at `seen`, or wrote a draft at `revision`, has yet to see of `task`. */
export function changesSince(task: TaskDetail, seen: TaskDetail, revision: number): Difference[] {
  const all = [...evidenceChangesSince(task, revision), ...differences(seen.variables, task.variables)];
  return all.filter(({ path }, index) => all.findIndex((other) => other.path.join('.') === path.join('.')) === index);
}
