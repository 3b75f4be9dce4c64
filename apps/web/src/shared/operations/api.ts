import { defineApi } from '../api/client.ts';

export const api = defineApi({
  getOperation: 'GET /operations/{id}',
  getProcessDiagram: 'GET /processes/{processId}/diagram',
  tryOperation: 'GET /operations/{id}/trials',
  approveOperation: 'POST /operations/{id}/approve',
  rejectOperation: 'POST /operations/{id}/reject',
});
