import { QueryClient } from '@tanstack/react-query';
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
