import type { Attachment } from '@millrace/api';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { defineApi } from '../api/client.ts';
import { refresh } from '../api/query-client.ts';
import { useLive } from '../live.ts';

export const api = defineApi({
  getTimeline: 'GET /inbox/{key}/timeline',
  getDiagram: 'GET /inbox/{key}/diagram',
  listComments: 'GET /inbox/{key}/comments',
  addComment: 'POST /inbox/{key}/comments',
  listAttachments: 'GET /inbox/{key}/attachments',
  addAttachment: 'POST /inbox/{key}/attachments',
  downloadAttachment: 'GET /inbox/{key}/attachment',
  removeAttachment: 'POST /inbox/{key}/attachments:remove',
});

type Part = 'timeline' | 'diagram' | 'comments' | 'attachments';

export const refreshPart = (itemKey: string, part: Part): Promise<void> => refresh(['case', itemKey, part]);

export function usePart<Data>(itemKey: string, part: Part, load: () => Promise<Data>): UseQueryResult<Data> {
  useLive((keys) => {
    if (keys.length === 0 || keys.includes(itemKey)) void refreshPart(itemKey, part);
  });
  return useQuery({ queryKey: ['case', itemKey, part], queryFn: load });
}

/** With `shared`, everyone on the case sees the file, and so does its requester. */
export async function attach(itemKey: string, file: File, shared = false): Promise<Attachment> {
  const query = { name: file.name, shared: shared ? 'true' : 'false' } as const;
  const attachment = await api('addAttachment', { id: itemKey, query, file });
  await refreshPart(itemKey, 'attachments');
  return attachment;
}
