import type { InstanceMoment, QueryOf } from '@millrace/api';
import { keepPreviousData, useQuery, type QueryKey, type UseQueryResult } from '@tanstack/react-query';
import { defineApi } from '../../../shared/api/client.ts';
import { COCKPIT } from '../frame/query-key.ts';

export const api = defineApi({
  getInstance: 'GET /instances/{executionId}',
  getInstanceState: 'GET /instances/{executionId}/state',
  getInstanceTimeline: 'GET /instances/{executionId}/timeline',
  getVariableHistory: 'GET /instances/{executionId}/variable-history',
  getInstanceChoices: 'GET /instances/{executionId}/choices',
  getInstanceChildren: 'GET /instances/{executionId}/children',
  exportHistory: 'GET /instances/{executionId}/export',
  resolveIncident: 'POST /incidents/{key}/resolve',
});

export const keyOf = (executionId: string, ...rest: unknown[]): QueryKey => [COCKPIT, 'instance', executionId, ...rest];

/** The state after an event, or else the present one. The last answer stays until the next has come. */
export const useMoment = (id: string, query: QueryOf<'getInstanceState'>): UseQueryResult<InstanceMoment> =>
  useQuery({
    queryKey: keyOf(id, 'state', query),
    queryFn: ({ signal }) => api('getInstanceState', { id, query, signal }),
    placeholderData: keepPreviousData,
    // The past never changes.
    staleTime: query?.event === undefined ? 0 : 'static',
    gcTime: 60_000,
  });
