import { Button } from '@mantine/core';
import type { OwnRequest } from '@millrace/api';
import { useInfiniteQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Send } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { refresh } from '../../../shared/api/query-client.ts';
import { columnWords, isFilled } from '../../../shared/forms/plain-words.ts';
import { formatValue } from '../../../shared/i18n/format.ts';
import { useShortcuts } from '../../../shared/keyboard/registry.ts';
import { useLive } from '../../../shared/live.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { api } from '../api.ts';
import { t } from '../messages.ts';
import { StateIcon, stateOf, titleOf } from '../state.tsx';
import classes from './list.module.css';

const PAGE_SIZE = 50;
const IS_OPEN = { all: undefined, open: true, closed: false };

function Row({ request }: { request: OwnRequest }): ReactNode {
  const { key, title, processName, columns, result, startTime } = request;
  const state = stateOf(request);
  const facts = [
    ...(title ? [processName] : []),
    ...columns.filter(isFilled).map((column) => formatValue({ [column.name]: columnWords(column) })),
  ];
  return (
    <li>
      <Link to="/requests/$key" params={{ key }} className={classes.row}>
        <StateIcon state={state} />
        <strong>{titleOf(request)}</strong>
        <span className={classes.state}>{(state === 'completed' && result) || t('state', { state })}</span>
        <span className={classes.facts}>{facts.join(' · ')}</span>
        <RelativeTime time={startTime} />
      </Link>
    </li>
  );
}

function Rows({ requests }: { requests: OwnRequest[] }): ReactNode {
  const list = useRef<HTMLUListElement>(null);
  // While the pointer is on the list, rows change but none comes or goes.
  const [held, setHeld] = useState<OwnRequest[]>();
  const latest = new Map(requests.map((request) => [request.key, request]));
  const shown = held?.map((request) => latest.get(request.key) ?? request) ?? requests;

  const step = (by: number): void => {
    const links = [...(list.current?.querySelectorAll('a') ?? [])];
    links[Math.max(links.findIndex((link) => link === document.activeElement) + by, 0)]?.focus();
  };
  useShortcuts([
    { keys: 'j', label: t('next'), run: () => step(1) },
    { keys: 'k', label: t('previous'), run: () => step(-1) },
  ]);
  return (
    <ul
      ref={list}
      className={classes.rows}
      aria-label={t('mine')}
      onPointerMove={() => setHeld(held ?? requests)}
      onPointerLeave={() => setHeld(undefined)}
    >
      {shown.map((request) => (
        <Row key={request.key} request={request} />
      ))}
    </ul>
  );
}

export function RequestList({ show }: { show: keyof typeof IS_OPEN }): ReactNode {
  const queryKey = ['requests', show];
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam: cursor }) =>
      api('searchRequests', { body: { open: IS_OPEN[show], limit: PAGE_SIZE, cursor } }),
    initialPageParam: null as string | null,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
  });
  useLive(() => void refresh(queryKey));
  return (
    <Loaded query={query}>
      {(requests) =>
        requests.length === 0 ? (
          <Empty icon={Send} title={t('none', { show })} hint={t('noneHint', { show })} />
        ) : (
          <>
            <Rows requests={requests} />
            {query.isFetchNextPageError && <Refusal reason={query.error} />}
            {query.hasNextPage && (
              <Button variant="default" size="xs" mt="sm" onClick={() => void query.fetchNextPage()}>
                {t('more')}
              </Button>
            )}
          </>
        )
      }
    </Loaded>
  );
}
