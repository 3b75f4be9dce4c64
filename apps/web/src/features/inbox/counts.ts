import type { InboxCounts, InboxView } from '@millrace/api';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api } from './api.ts';
import { COUNTS } from './cache.ts';
import { t } from './messages.ts';

export const COUNTED_VIEWS = ['mine', 'operations', 'groups', 'parked'] as const satisfies InboxView[];

/** The count in the sidebar keeps it fresh. */
export const useCounts = (): UseQueryResult<InboxCounts> =>
  useQuery({ queryKey: COUNTS, queryFn: ({ signal }) => api('countInbox', { signal }), staleTime: 10_000 });

export const countOf = (counts: InboxCounts | undefined, view: InboxView): number =>
  counts && view !== 'done' && view !== 'all' ? counts[view] : 0;

export const formatCount = (count: number, cap: number): string =>
  t(count < cap ? 'count' : 'countOrMore', { count: Math.min(count, cap) });
