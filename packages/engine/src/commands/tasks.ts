import { advance } from '../run/lifecycle.ts';
import { about, type Run } from '../run/run.ts';
import { acceptResult } from '../run/variables.ts';
import { Rejected, requireWait } from './rejection.ts';
import type { CommandOf } from './types.ts';

export function completeTask(run: Run, { serial, revision, variables }: CommandOf<'CompleteTask'>): void {
  const task = requireWait(run.state, 'task', serial);
  if (revision !== undefined && revision !== task.revision) {
    const message = `The task is at revision ${task.revision}, not ${revision}. Read it again before you decide.`;
    throw new Rejected('conflict', 'STALE_REVISION', message);
  }
  const activation = run.activation(task.activation);
  run.emit({ type: 'TaskCompleted', ...about(task), variables });
  acceptResult(run, activation, variables);
  advance(run, activation, { stage: 'output' });
}
