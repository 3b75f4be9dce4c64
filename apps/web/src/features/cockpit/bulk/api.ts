import { defineApi } from '../../../shared/api/client.ts';
import { COCKPIT } from '../frame/query-key.ts';

export const OPERATIONS = [COCKPIT, 'operations'];

export const api = defineApi({
  previewOperation: 'POST /operations:preview',
  proposeOperation: 'POST /operations',
  searchOperations: 'POST /operations:search',
  getOperation: 'GET /operations/{id}',
  searchOperationItems: 'POST /operations/{id}/items:search',
  exportOperationItems: 'GET /operations/{id}/items:export',
  withdrawOperation: 'POST /operations/{id}/withdraw',
  pauseOperation: 'POST /operations/{id}/pause',
  resumeOperation: 'POST /operations/{id}/resume',
  stopOperation: 'POST /operations/{id}/stop',
  getOperationSettings: 'GET /operation-settings',
  setOperationSettings: 'POST /operation-settings',
});
