import type { ProcessDiagram } from '@millrace/api';
import { useQuery, type UseQueryOptions, type UseQueryResult } from '@tanstack/react-query';
import { useMemo } from 'react';
import { defineApi } from '../../../shared/api/client.ts';
import { namesOf, type NameOf } from './names.ts';

const api = defineApi({ getProcessDiagram: 'GET /processes/{processId}/diagram' });

export interface DefinitionId {
  processId: string;
  /** Defaults to the latest. */
  version?: number;
}

/** A version never changes, so this is not among the queries that an action refreshes. */
export const diagramQuery = ({ processId, version }: DefinitionId): UseQueryOptions<ProcessDiagram> => ({
  queryKey: ['process-diagram', processId, version],
  queryFn: () => api('getProcessDiagram', { id: processId, query: { version } }),
  staleTime: version === undefined ? 0 : Infinity,
});

export const useDiagram = (definition: DefinitionId): UseQueryResult<ProcessDiagram> =>
  useQuery(diagramQuery(definition));

/** It gives ids until the diagram is loaded. */
export function useNames(definition: DefinitionId): NameOf {
  const { data } = useDiagram(definition);
  return useMemo(() => namesOf(data), [data]);
}
