import type { Scenario } from '@millrace/testing';
import type { Move } from '../try/snapshot.ts';
import type { StoredRun } from '../try/stored-run.ts';

/** A scenario as a run that stands after its first `count` steps. It ends where other files are deployed. */
export function runOf({ clock, steps }: Scenario, count: number): StoredRun {
  const moves: Move[] = [];
  let at = 0;
  for (const [index, { line: _line, ...step }] of steps.entries()) {
    if (step.kind === 'deploy') break;
    // What is only checked, or refused, changes nothing.
    if (step.kind === 'expect' || (step.kind === 'complete' && step.refused !== undefined)) continue;
    moves.push(step);
    if (index < count) at = moves.length;
  }
  return { clock, moves, at };
}
