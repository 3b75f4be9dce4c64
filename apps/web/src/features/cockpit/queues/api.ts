import { defineApi } from '../../../shared/api/client.ts';
import { COCKPIT } from '../frame/query-key.ts';

export const api = defineApi({
  searchJobTypes: 'POST /job-types:search',
  limitJobType: 'POST /job-types:limit',
  pauseJobType: 'POST /job-types:pause',
  resumeJobType: 'POST /job-types:resume',
  searchTaskQueues: 'POST /task-queues:search',
  limitTaskQueue: 'POST /task-queues:limit',
  searchWorkers: 'POST /workers:search',
});

export const QUEUES = [COCKPIT, 'queues'];
