import type { UserTask } from '@millrace/bpmn';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { isEmpty } from '../state/records.ts';

export const userTask: Behaviour<UserTask> = {
  work(run, activation, { id, name, headers }): Progression {
    run.emit({
      type: 'TaskCreated',
      ...run.newWait(activation),
      name: name ?? id,
      revision: 1,
      ...(!isEmpty(headers) && { headers }),
    });
    return 'waiting';
  },
};
