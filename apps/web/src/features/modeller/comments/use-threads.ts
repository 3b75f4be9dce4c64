import type { CommentThread } from '@millrace/api';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { defineApi } from '../../../shared/api/client.ts';
import { refresh } from '../../../shared/api/query-client.ts';
import { useWorkspace } from '../workspace/context.ts';

export const api = defineApi({
  listProjectThreads: 'GET /projects/{id}/threads',
  startProjectThread: 'POST /projects/{id}/threads',
  replyToProjectThread: 'POST /projects/{id}/threads:reply',
  resolveProjectThread: 'POST /projects/{id}/threads:resolve',
  deleteProjectComment: 'POST /projects/{id}/comments:delete',
});

export const refreshThreads = (projectId: string): Promise<void> => refresh(['modeller', projectId, 'threads']);

export function useThreads(fileId: string): UseQueryResult<CommentThread[]> {
  const { id } = useWorkspace();
  return useQuery({
    queryKey: ['modeller', id, 'threads'],
    queryFn: () => api('listProjectThreads', { id }),
    select: ({ items }) => items.filter((thread) => thread.fileId === fileId),
  });
}

export const useOpenThreads = (fileId: string): CommentThread[] =>
  useThreads(fileId).data?.filter(({ resolved }) => !resolved) ?? [];
