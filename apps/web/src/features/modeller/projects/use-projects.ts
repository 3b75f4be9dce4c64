import type { ProjectSummary, Variables } from '@millrace/api';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import { refresh } from '../../../shared/api/query-client.ts';
import { useLive } from '../../../shared/live.ts';
import { api } from '../workspace/api.ts';
import type { NamedContent } from '../workspace/files.ts';

const KEY = ['modeller', 'projects'];

export const refreshProjects = (): Promise<void> => refresh(KEY);

export function useProjects(): UseQueryResult<ProjectSummary[]> {
  useLive((keys) => {
    if (keys.length === 0 || keys.some((key) => key.startsWith('project:'))) void refreshProjects();
  });
  return useQuery({ queryKey: KEY, queryFn: async () => (await api('listProjects')).items });
}

/** Makes a project, and opens it. */
export function useCreateProject(): (
  name: string,
  files: NamedContent[],
  samples?: Record<string, Variables>,
) => Promise<void> {
  const navigate = useNavigate();
  return async (name, files, samples = {}) => {
    const { id } = await api('createProject', { body: { name, files } });
    for (const [processId, variables] of Object.entries(samples))
      await api('saveProjectSample', { id, body: { processId, variables } });
    await navigate({ to: '/modeller/$project', params: { project: id } });
  };
}
