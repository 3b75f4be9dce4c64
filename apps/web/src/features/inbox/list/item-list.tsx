import { Button } from '@mantine/core';
import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual';
import { RefreshCw } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState, type ReactNode } from 'react';
import { Failed, Loaded, Loading } from '../../../shared/ui/states.tsx';
import type { Ticks } from '../bulk/ticks.ts';
import { t } from '../messages.ts';
import { usePlace } from '../place.ts';
import { EmptyList } from './empty-list.tsx';
import { ItemRow } from './item-row.tsx';
import classes from './list.module.css';
import type { List } from './use-list.ts';

const ROW_HEIGHT = 76;
const LOAD_AHEAD = 15;

interface ItemListProps {
  list: List;
  ticks: Ticks;
}

export function ItemList({ list, ticks }: ItemListProps): ReactNode {
  return (
    <div
      className={classes.list}
      onPointerMove={({ pointerType }) => list.setPointedAt(pointerType !== 'touch')}
      onPointerLeave={() => list.setPointedAt(false)}
    >
      <Loaded query={list.query}>
        {({ items }) => (items.length === 0 && !list.more.exists ? <EmptyList /> : <Rows list={list} ticks={ticks} />)}
      </Loaded>
      <div className={classes.arrived} aria-live="polite">
        {list.heldBack > 0 && (
          <Button size="compact-sm" radius="xl" leftSection={<RefreshCw size={13} />} onClick={list.showHeldBack}>
            {t('showArrived', { count: list.heldBack })}
          </Button>
        )}
      </div>
    </div>
  );
}

function Rows({ list: { rows, more }, ticks }: ItemListProps): ReactNode {
  const { selection, openKey } = usePlace();
  const scroller = useRef<HTMLDivElement>(null);
  const [lastOpened, setLastOpened] = useState(openKey);
  if (openKey !== undefined && openKey !== lastOpened) setLastOpened(openKey);
  const place = rows.findIndex(({ item }) => item.key === lastOpened);

  const virtual = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: (index) => rows[index]?.item.key ?? index,
    estimateSize: () => ROW_HEIGHT,
    overscan: 6,
    // The row that was open stays in the page, to take the focus back.
    rangeExtractor: (range) =>
      [...new Set([...defaultRangeExtractor(range), ...(place < 0 ? [] : [place])])].sort((a, b) => a - b),
  });

  const follow = useEffectEvent(() => {
    const link = scroller.current?.querySelector<HTMLElement>(`[data-index="${place}"] a`);
    if (openKey === undefined) link?.focus();
    else link?.scrollIntoView({ block: 'nearest' });
  });
  useEffect(() => follow(), [openKey]);

  const isNearEnd = (virtual.range?.endIndex ?? 0) >= rows.length - LOAD_AHEAD;
  const wantsMore = isNearEnd && more.exists && !more.isLoading && !more.error;
  const { load } = more;
  useEffect(() => {
    if (wantsMore) load();
  }, [wantsMore, rows.length, load]);

  return (
    <div ref={scroller} className={classes.scroller}>
      <ul className={classes.rows} style={{ height: virtual.getTotalSize() }} aria-label={t('items')}>
        {virtual.getVirtualItems().map(({ key, index, start }) => {
          const row = rows[index];
          return (
            row && (
              <li
                key={key}
                ref={virtual.measureElement}
                data-index={index}
                style={{ top: start }}
                aria-posinset={index + 1}
                aria-setsize={more.exists ? -1 : rows.length}
              >
                <ItemRow row={row} selection={selection} isOpen={row.item.key === openKey} ticks={ticks} />
              </li>
            )
          );
        })}
      </ul>
      {more.exists && (more.error ? <Failed error={more.error} retry={more.load} compact /> : <Loading compact />)}
    </div>
  );
}
