import type { ProjectVersion, ResponseOf } from '@millrace/api';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { refresh } from '../../../shared/api/query-client.ts';
import { api } from '../workspace/api.ts';
import { useWorkspace } from '../workspace/context.ts';
import { t } from './messages.ts';

export const labelOf = ({ cause, name }: ProjectVersion): string => t('label', { cause, name });

export const refreshVersions = (projectId: string): Promise<void> => refresh(['modeller', projectId, 'versions']);

export function useVersions(): UseQueryResult<ProjectVersion[]> {
  const { id } = useWorkspace();
  return useQuery({
    queryKey: ['modeller', id, 'versions'],
    queryFn: async () => (await api('listProjectVersions', { id })).items,
  });
}

/** A version never changes. */
export function useVersion(versionId: string | undefined): UseQueryResult<ResponseOf<'getProjectVersion'>> {
  const { id } = useWorkspace();
  return useQuery({
    queryKey: ['modeller-version', id, versionId],
    queryFn: () => api('getProjectVersion', { id, query: { id: versionId ?? '' } }),
    enabled: versionId !== undefined,
    staleTime: Infinity,
  });
}
