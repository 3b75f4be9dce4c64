import type { FilterOutline, SearchField } from '@millrace/api';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { defineApi, type Api } from '../../../shared/api/client.ts';

const calls = {
  searchWorkflows: 'POST /workflows:search',
  countWorkflows: 'POST /workflows:count',
  exportWorkflows: 'GET /workflows:export',
  listSearchFields: 'GET /search-fields',
  checkFilter: 'POST /filters:check',
  listViews: 'GET /views',
  saveView: 'POST /views',
  removeView: 'POST /views:remove',
} as const;

export const api: Api<keyof typeof calls> = defineApi(calls);

export const useFields = (): UseQueryResult<SearchField[]> =>
  useQuery({ queryKey: ['search-fields'], queryFn: async () => (await api('listSearchFields')).items });

/** The server reads filters, so that the language has one parser. */
export const useOutline = (filter: string): UseQueryResult<FilterOutline> =>
  useQuery({
    queryKey: ['filter-outline', filter],
    queryFn: ({ signal }) => api('checkFilter', { body: { filter }, signal }),
    placeholderData: keepPreviousData,
  });
