import type { FoundWorkflow, Page } from '@millrace/api';
import {
  useInfiniteQuery,
  useQuery,
  type InfiniteData,
  type UseInfiniteQueryResult,
  type UseQueryResult,
} from '@tanstack/react-query';
import { COCKPIT } from '../../frame/query-key.ts';
import { api } from '../api.ts';
import type { Selection } from '../selection.ts';

export type FoundPage = Page<FoundWorkflow>;

/** What is kept up to date: the count and the first page. */
export const FOUND: string[] = [COCKPIT, 'found'];

const FIRST_PAGE = 100;
const LATER_PAGE = 250;

export const useFirstPage = (selection: Selection): UseQueryResult<FoundPage> =>
  useQuery({
    queryKey: [...FOUND, 'page', selection],
    queryFn: ({ signal }) => api('searchWorkflows', { body: { ...selection, limit: FIRST_PAGE }, signal }),
  });

export const useCount = (filter: string): UseQueryResult<{ count: number }> =>
  useQuery({
    queryKey: [...FOUND, 'count', filter],
    queryFn: ({ signal }) => api('countWorkflows', { body: { filter }, signal }),
  });

/** Read only when asked for, and once: there may be hundreds. */
export const useLaterPages = (
  selection: Selection,
  from: string | null,
): UseInfiniteQueryResult<InfiniteData<FoundPage>> =>
  useInfiniteQuery({
    queryKey: ['found-later', selection, from],
    queryFn: ({ pageParam: cursor, signal }) =>
      api('searchWorkflows', { body: { ...selection, cursor, limit: LATER_PAGE }, signal }),
    initialPageParam: from,
    getNextPageParam: ({ next }) => next,
    enabled: false,
    gcTime: 0,
  });
