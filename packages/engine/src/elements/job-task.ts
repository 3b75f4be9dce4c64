import type { JobTask } from '@millrace/bpmn';
import { createJob } from '../jobs/create.ts';
import type { Behaviour, Progression } from '../run/behaviour.ts';

export const jobTask: Behaviour<JobTask> = {
  work(run, activation, node): Progression {
    createJob(run, activation, node.job);
    return 'waiting';
  },
};
