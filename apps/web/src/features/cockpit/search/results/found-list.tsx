import { Button } from '@mantine/core';
import { useFocusWithin, useMergedRef } from '@mantine/hooks';
import { useVirtualizer } from '@tanstack/react-virtual';
import { RefreshCw } from 'lucide-react';
import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { Failed, Loading } from '../../../../shared/ui/states.tsx';
import { Table } from '../../../../shared/ui/table.tsx';
import { t } from '../messages.ts';
import type { Selection } from '../selection.ts';
import { FoundRow } from './found-row.tsx';
import { useLaterPages, type FoundPage } from './queries.ts';
import classes from './results.module.css';
import { haveSameRows, updated } from './rows.ts';

const ROW_HEIGHT = 56;
const LOAD_AHEAD = 30;

const columnsOf = (hasAttributes: boolean): { title: string; width?: string }[] => [
  { title: t('instance') },
  { title: t('process'), width: '16%' },
  { title: t('status'), width: '8.5rem' },
  { title: t('at'), width: '18%' },
  ...(hasAttributes ? [{ title: t('attributes'), width: '22%' }] : []),
  { title: t('started'), width: '9rem' },
];

/** Rows come and go only while the reader is at the top, and has neither the pointer nor the focus on them. */
export function FoundList({ selection, latest }: { selection: Selection; latest: FoundPage }): ReactNode {
  const [first, setFirst] = useState(latest);
  const later = useLaterPages(selection, first.next);
  const pages = later.data?.pages;
  const rows = useMemo(
    () => [...updated(first.items, latest.items), ...(pages ?? []).flatMap(({ items }) => items)],
    [first, latest, pages],
  );

  const scroller = useRef<HTMLDivElement>(null);
  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
  });
  const focus = useFocusWithin();
  const [isPointedAt, setPointedAt] = useState(false);
  const isHeld = isPointedAt || focus.focused || (virtual.range?.startIndex ?? 0) > 0;
  if (!isHeld && first !== latest) setFirst(latest);
  const showLatest = (): void => {
    setFirst(latest);
    scroller.current?.scrollTo({ top: 0 });
  };

  const hasMore = (pages?.at(-1) ?? first).next !== null;
  const wantsMore = hasMore && (virtual.range?.endIndex ?? 0) >= rows.length - LOAD_AHEAD;
  const { fetchNextPage, isFetching, error } = later;
  useEffect(() => {
    if (wantsMore && !isFetching && !error) void fetchNextPage();
  }, [wantsMore, isFetching, error, fetchNextPage]);

  const hasAttributes = useMemo(() => rows.some((row) => Object.keys(row.searchAttributes).length > 0), [rows]);
  const shown = virtual.getVirtualItems();
  const skipped = { paddingTop: shown[0]?.start, paddingBottom: virtual.getTotalSize() - (shown.at(-1)?.end ?? 0) };
  return (
    <div
      className={classes.list}
      onPointerMove={({ pointerType }) => setPointedAt(pointerType !== 'touch')}
      onPointerLeave={() => setPointedAt(false)}
    >
      <div className={classes.changed} aria-live="polite">
        {!haveSameRows(first.items, latest.items) && (
          <Button size="compact-sm" radius="xl" leftSection={<RefreshCw size={13} aria-hidden />} onClick={showLatest}>
            {t('showChanges')}
          </Button>
        )}
      </div>
      <div ref={useMergedRef(scroller, focus.ref)} className={classes.scroller}>
        <div style={skipped}>
          <Table label={t('title')} columns={columnsOf(hasAttributes)}>
            {shown.map(({ index }) => {
              const row = rows[index];
              const place = { ref: virtual.measureElement, 'data-index': index };
              return row && <FoundRow key={row.executionId} {...place} found={row} hasAttributes={hasAttributes} />;
            })}
          </Table>
        </div>
        {hasMore && (error ? <Failed error={error} retry={fetchNextPage} compact /> : <Loading compact />)}
      </div>
    </div>
  );
}
