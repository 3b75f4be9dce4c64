import { useMediaQuery } from '@mantine/hooks';
import type { InboxItem, InboxSelection, Page } from '@millrace/api';
import { useMutation, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useState } from 'react';
import { queryClient } from '../../../shared/api/query-client.ts';
import { useLive } from '../../../shared/live.ts';
import { api } from '../api.ts';
import { LISTS, refreshList } from '../cache.ts';
import { identityOf } from '../selection.ts';
import { catchUp, holdStill, withHead, withTail, type Arrangement } from './rows.ts';

const PAGE_SIZE = 50;
/** A change has this many rows read again at most, however far one has scrolled. */
const MAX_REREAD = 300;

export interface List extends Arrangement {
  query: UseQueryResult<Page<InboxItem>>;
  more: { exists: boolean; isLoading: boolean; error: unknown; load: () => void };
  setPointedAt: (isPointedAt: boolean) => void;
  showHeldBack: () => void;
}

function usePages(selection: InboxSelection): Pick<List, 'query' | 'more'> {
  const identity = identityOf(selection);
  const queryKey = [...LISTS, identity];
  const loaded = (): Page<InboxItem> | undefined => queryClient.getQueryData(queryKey);
  const query = useQuery({
    queryKey,
    gcTime: 0,
    queryFn: async ({ signal }) => {
      const limit = Math.min(Math.ceil((loaded()?.items.length || 1) / PAGE_SIZE) * PAGE_SIZE, MAX_REREAD);
      const head = await api('searchInbox', { body: { ...selection, limit }, signal });
      return withHead(loaded(), head);
    },
  });
  useLive(refreshList);

  const cursor = query.data?.next;
  const tail = useMutation({
    mutationKey: queryKey,
    mutationFn: async () => {
      const page = await api('searchInbox', { body: { ...selection, cursor, limit: PAGE_SIZE } });
      const before = loaded();
      if (before && before.next === cursor) queryClient.setQueryData(queryKey, withTail(before, page));
    },
  });
  return { query, more: { exists: cursor != null, isLoading: tail.isPending, error: tail.error, load: tail.mutate } };
}

export function useList(selection: InboxSelection, openKey: string | undefined): List {
  const { query, more } = usePages(selection);
  const [isPointedAt, setPointedAt] = useState(false);
  // A finger gives no warning of where it is about to land.
  const isTouched = useMediaQuery('(hover: none) and (pointer: coarse)') && openKey === undefined;

  const now = { identity: identityOf(selection), items: query.data?.items, isHeld: isPointedAt || isTouched, openKey };
  const [shown, setShown] = useState({ ...now, ...catchUp([], now.items ?? [], undefined) });
  if ((['identity', 'items', 'isHeld', 'openKey'] as const).some((name) => shown[name] !== now[name])) {
    const [before, items] = [shown.identity === now.identity ? shown.rows : [], now.items ?? []];
    const isHeld = now.isHeld && before.some(({ isGone }) => !isGone);
    setShown({ ...now, ...(isHeld ? holdStill(before, items) : catchUp(before, items, openKey)) });
  }

  const showHeldBack = (): void => setShown({ ...now, ...catchUp(shown.rows, now.items ?? [], openKey) });
  return { query, more, rows: shown.rows, heldBack: shown.heldBack, setPointedAt, showHeldBack };
}
