import { defineApi } from '../../../shared/api/client.ts';

export const api = defineApi({
  deployProject: 'POST /projects/{id}/deploy',
  startWorkflow: 'POST /workflows',
  getWorkflow: 'GET /workflows/{workflowId}',
  getHistory: 'GET /workflows/{workflowId}/history',
  searchTasks: 'POST /tasks:search',
});
