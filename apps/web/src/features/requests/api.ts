import { defineApi } from '../../shared/api/client.ts';

export const api = defineApi({
  listRequestTypes: 'GET /request-types',
  getRequestType: 'GET /request-types/{id}',
  makeRequest: 'POST /requests',
  searchRequests: 'POST /requests:search',
  getRequest: 'GET /requests/{key}',
  withdrawRequest: 'POST /requests/{key}/withdraw',
});
