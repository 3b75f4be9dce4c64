import type { OperationShare } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { api } from './api.ts';

export type NameOf = (elementId: string) => string | undefined;

/** The names of elements in the version that most of the instances are on. Across processes, an id has no one name. */
export function useElementNames(processes: OperationShare[] | undefined, isNeeded: boolean): NameOf {
  const { workflowType: id, version } = processes?.[0] ?? { workflowType: '' };
  const isOneProcess = id !== '' && processes?.every(({ workflowType }) => workflowType === id) === true;
  const { data } = useQuery({
    queryKey: ['operation-element-names', id, version],
    queryFn: async ({ signal }) => (await api('getProcessDiagram', { id, query: { version }, signal })).elements,
    enabled: isNeeded && isOneProcess,
    staleTime: Infinity,
  });
  return (elementId) => (isOneProcess && data?.find((element) => element.id === elementId)?.name) || undefined;
}
