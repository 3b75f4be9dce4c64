import type { ProcessNode } from '@millrace/bpmn';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { endInstance } from '../run/ending.ts';
import { settleScope, startScope } from './scope.ts';

export const rootProcess: Behaviour<ProcessNode> = {
  work: startScope,

  settle(run, root): Progression {
    const progression = settleScope(run, root);
    const { ending } = run.state;
    if (!ending) return progression;
    // A cancelled process was interrupted, so it runs no end listener.
    if (progression === 'done') {
      endInstance(run, { status: ending.status, ...(ending.byCaller && { byCaller: true }) });
    }
    return 'waiting';
  },

  leave(run): boolean {
    endInstance(run, { status: 'completed' });
    return true;
  },
};
