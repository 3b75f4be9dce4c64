import type { MigrationMapping } from '@millrace/api';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { defineApi } from '../../../shared/api/client.ts';

export const api = defineApi({
  getOverview: 'GET /overview',
  countWorkflows: 'POST /workflows:count',
  planMigration: 'POST /migrations:plan',
  checkMigration: 'POST /migrations:check',
  performAction: 'POST /workflows/{workflowId}/actions',
});

export interface Migration {
  processId: string;
  from: number;
  to: number;
  /** The operator's own entries. */
  mapping: MigrationMapping;
  /** Selects the instances, with their process and version. */
  filter: string;
}

/** What the operator typed is tried by itself. So a mistake is marked in it, and it can only narrow the selection. */
export const useNarrowing = (filter: string | undefined): UseQueryResult<unknown> =>
  useQuery({
    queryKey: ['migration-narrowing', filter],
    queryFn: ({ signal }) => (filter ? api('countWorkflows', { body: { filter }, signal }) : null),
    staleTime: Infinity,
  });

export type Address = Partial<Record<'process' | 'from' | 'to' | 'filter' | 'map' | 'element', string>>;

/** Changes some values of the address. Back undoes that, unless it is with `replace`. */
export type Go = (change: Address, how?: { replace: boolean }) => void;

export function useAddress(): [Address, Go] {
  const address = useSearch({ from: '/cockpit/migrate' });
  const navigate = useNavigate();
  const go: Go = (change, how) =>
    void navigate({ to: '/cockpit/migrate', search: { ...address, ...change }, resetScroll: false, ...how });
  return [address, go];
}
