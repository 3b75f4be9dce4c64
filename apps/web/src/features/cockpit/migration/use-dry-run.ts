import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import { useCockpitLive } from '../frame/live.ts';
import { COCKPIT } from '../frame/query-key.ts';
import { api, useAddress, useNarrowing, type Migration } from './api.ts';
import { sumUp, type Findings } from './findings.ts';

/** The first page comes at each edit of the mapping, so it is small. */
const [FIRST_PAGE, LATER_PAGES] = [200, 1000];

export interface DryRun {
  /** How many instances are selected now. */
  total: number | undefined;
  findings: Findings | undefined;
  error: unknown;
  hasMore: boolean;
  isGoingOn: boolean;
  goOn: (isOn: boolean) => void;
  again: () => void;
}

/** It checks the oldest instances at once, and the rest when asked to. */
export function useDryRun({ processId, to: version, mapping, filter }: Migration, isMappingFit: boolean): DryRun {
  const [address] = useAddress();
  const narrowing = useNarrowing(address.filter);
  const countKey = [COCKPIT, 'migration-count'];
  useCockpitLive(countKey, { process: processId });
  const count = useQuery({
    queryKey: [...countKey, filter],
    queryFn: ({ signal }) => api('countWorkflows', { body: { filter }, signal }),
    enabled: narrowing.isSuccess,
  });
  const [round, setRound] = useState(0);
  // Not under the cockpit's key: a refresh would check every page again.
  const identity = JSON.stringify([filter, version, mapping, round]);
  const [goingOn, setGoingOn] = useState<string>();
  const { data, error, hasNextPage, isFetching, fetchNextPage } = useInfiniteQuery({
    queryKey: ['migration-check', identity],
    queryFn: ({ pageParam: cursor, signal }) =>
      api('checkMigration', {
        body: { filter, version, mapping, cursor, limit: cursor ? LATER_PAGES : FIRST_PAGE },
        signal,
      }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    enabled: isMappingFit && narrowing.isSuccess,
    staleTime: 'static',
    gcTime: 0,
  });
  const isGoingOn = goingOn === identity && hasNextPage && !error;
  useEffect(() => {
    if (isGoingOn && !isFetching) void fetchNextPage();
  }, [isGoingOn, isFetching, fetchNextPage, data]);
  return {
    total: count.data?.count,
    findings: useMemo(() => data && sumUp(data.pages.flatMap(({ items }) => items)), [data]),
    error: narrowing.error ?? error ?? count.error,
    hasMore: hasNextPage,
    isGoingOn,
    goOn: (isOn) => setGoingOn(isOn ? identity : undefined),
    again: () => {
      setRound(round + 1);
      for (const query of [narrowing, count]) if (query.error) void query.refetch();
    },
  };
}
