import { defineApi } from '../../shared/api/client.ts';

export const api = defineApi({
  searchInbox: 'POST /inbox:search',
  countInbox: 'GET /inbox:counts',
  listInboxFilters: 'GET /inbox-filters',
  saveInboxFilter: 'POST /inbox-filters',
  removeInboxFilter: 'POST /inbox-filters/{id}/remove',
  getTask: 'GET /tasks/{key}',
  claimTask: 'POST /tasks/{key}/claim',
  releaseTask: 'POST /tasks/{key}/release',
  reassignTask: 'POST /tasks/{key}/reassign',
  delegateTask: 'POST /tasks/{key}/delegate',
  scheduleTask: 'POST /tasks/{key}/schedule',
  findTaskPeople: 'GET /tasks/{key}/people',
  saveDraft: 'POST /tasks/{key}/draft',
  completeTask: 'POST /tasks/{key}/complete',
  completeTasks: 'POST /tasks:complete',
  getOperation: 'GET /operations/{id}',
  getParked: 'GET /incidents/{key}',
  resolveIncident: 'POST /incidents/{key}/resolve',
});
