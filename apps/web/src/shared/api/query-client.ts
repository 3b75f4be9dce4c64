import { QueryClient, type QueryKey } from '@tanstack/react-query';
import { isProblem } from './problem.ts';

const RETRIES = 2;

// With `networkMode: 'always'` a call fails and says so, rather than waiting unseen while the browser is offline.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      refetchOnReconnect: true,
      retry: (failures, error) => failures < RETRIES && isProblem(error) && error.isPassing,
    },
    mutations: { networkMode: 'always' },
  },
});

/**
 * Reads again whatever is under this key. An answer that is on its way may predate the change, so it is awaited first:
 * `invalidateQueries` would settle for it, or else cancel it and starve under a stream of changes.
 */
export async function refresh(queryKey: QueryKey): Promise<void> {
  const joining = { cancelRefetch: false };
  await queryClient.refetchQueries({ queryKey, fetchStatus: 'fetching' }, joining);
  await queryClient.invalidateQueries({ queryKey }, joining);
}
