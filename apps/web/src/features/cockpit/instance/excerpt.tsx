import { Button } from '@mantine/core';
import type { Excerpt } from '@millrace/api';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { Loaded } from '../../../shared/ui/states.tsx';
import { keyOf } from './api.ts';
import classes from './instance.module.css';
import { t } from './messages.ts';
import { useInstance, useView } from './view.ts';

/** After every event, so the stretch around it is the latest. */
const END = 2 ** 31 - 1;

interface ExcerptListProps<Item> {
  /** Tells this list from the instance's others. Give it as the React `key` too, if it can change. */
  name: string;
  read: (id: string, around: number, signal: AbortSignal) => Promise<Excerpt<Item>>;
  numberOf: (item: Item) => number;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

/** A stretch of a list that is in the order of the history. It follows the slider, and the reader can move it on. */
export function ExcerptList<Item>({ name, read, numberOf, empty, children }: ExcerptListProps<Item>): ReactNode {
  const [{ executionId }, { event = END }] = [useInstance(), useView()];
  const [around, setAround] = useState(event);
  const query = useQuery({
    queryKey: keyOf(executionId, name, around),
    queryFn: ({ signal }) => read(executionId, around, signal),
    placeholderData: keepPreviousData,
  });
  const { items = [], earlier = 0, later = 0 } = query.data ?? {};
  const [first = 1, last = first] = [...items.slice(0, 1), ...items.slice(-1)].map(numberOf);

  const [followed, setFollowed] = useState(event);
  if (followed !== event) {
    setFollowed(event);
    if (event === END || !query.data || (earlier > 0 && event < first) || (later > 0 && event > last)) setAround(event);
  }

  const more = (side: 'earlier' | 'later', count: number, edge: number): ReactNode =>
    count > 0 && (
      <div className={classes.more}>
        <Button size="compact-xs" variant="default" onClick={() => setAround(edge)}>
          {t(side, { count })}
        </Button>
      </div>
    );
  return (
    <Loaded query={query} compact>
      {() => (
        <>
          {more('earlier', earlier, first)}
          {items.length > 0 ? children(items) : empty}
          {more('later', later, last)}
        </>
      )}
    </Loaded>
  );
}
