import type { ResponseOf } from '@millrace/api';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { defineApi } from '../../../shared/api/client.ts';
import { COCKPIT } from '../frame/query-key.ts';

export const api = defineApi({
  searchUnmatchedMessages: 'POST /unmatched-messages:search',
  getUnmatchedMessage: 'GET /unmatched-messages/{key}',
  deliverUnmatchedMessage: 'POST /unmatched-messages/{key}/deliver',
  dismissUnmatchedMessage: 'POST /unmatched-messages/{key}/dismiss',
});

export const UNMATCHED = [COCKPIT, 'unmatched'];

export type WholeMessage = ResponseOf<'getUnmatchedMessage'>;

/** Read once for each dialog. It is not under the cockpit's key, since it is gone once it has been acted on. */
export const useMessage = (id: string): UseQueryResult<WholeMessage> =>
  useQuery({
    queryKey: ['unmatched-message', id],
    queryFn: () => api('getUnmatchedMessage', { id }),
    staleTime: Infinity,
    gcTime: 0,
  });
