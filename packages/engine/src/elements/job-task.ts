import type { JobTask } from '@millrace/bpmn';
import type { Behaviour, Progression } from '../run/behaviour.ts';
import { createJob } from '../run/jobs.ts';

export const jobTask: Behaviour<JobTask> = {
  work(run, activation, node): Progression {
    createJob(run, activation, node.job);
    return 'waiting';
  },
};
