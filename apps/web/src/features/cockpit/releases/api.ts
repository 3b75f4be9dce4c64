import type { ProcessReleases } from '@millrace/api';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { defineApi } from '../../../shared/api/client.ts';
import { useCockpitLive } from '../frame/live.ts';
import { COCKPIT } from '../frame/query-key.ts';

export const api = defineApi({
  getReleases: 'GET /processes/{id}/releases',
  releaseProcess: 'POST /processes/{id}/release',
  stopStarts: 'POST /processes/{id}/stop-starts',
  allowStarts: 'POST /processes/{id}/allow-starts',
  discardHeldStarts: 'POST /processes/{id}/discard-held-starts',
  suspendProcess: 'POST /processes/{id}/suspend',
  resumeProcess: 'POST /processes/{id}/resume',
});

const keyOf = (id: string): string[] => [COCKPIT, 'releases', id];

export const useReleases = (id: string): UseQueryResult<ProcessReleases> =>
  useQuery({ queryKey: keyOf(id), queryFn: () => api('getReleases', { id }) });

/** One caller on a page is enough. */
export function useLiveReleases(id: string): UseQueryResult<ProcessReleases> {
  useCockpitLive(keyOf(id), { process: id });
  return useReleases(id);
}
