import type { ProcessNode } from '@millrace/bpmn';
import type { Behaviour } from '../run/behaviour.ts';
import { cancelWaits } from '../run/closing.ts';
import { settleScope, startScope } from './scope.ts';

export const rootProcess: Behaviour<ProcessNode> = {
  work: startScope,
  settle: settleScope,

  leave(run, root): boolean {
    cancelWaits(run, root);
    run.emit({ type: 'InstanceEnded', status: 'completed' });
    return true;
  },
};
