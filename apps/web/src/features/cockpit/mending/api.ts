import type { InstanceMoment, Workflow } from '@millrace/api';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { defineApi } from '../../../shared/api/client.ts';

export const api = defineApi({
  performAction: 'POST /workflows/{workflowId}/actions',
  previewAction: 'POST /workflows/{workflowId}/actions:preview',
  getInstanceState: 'GET /instances/{executionId}/state',
});

export type Mended = Pick<Workflow, 'workflowId' | 'executionId' | 'workflowType' | 'version' | 'status' | 'parked'>;

/** The instance as it was when the dialog opened. It is not live, so that nothing changes under the operator's hands. */
export const useMoment = ({ executionId }: Mended, values: 'abridged' | 'whole'): UseQueryResult<InstanceMoment> =>
  useQuery({
    queryKey: ['mended-instance', executionId, values],
    queryFn: ({ signal }) => api('getInstanceState', { id: executionId, query: { values }, signal }),
    staleTime: Infinity,
    gcTime: 0,
  });
