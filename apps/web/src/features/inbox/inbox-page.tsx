import { Button, VisuallyHidden } from '@mantine/core';
import { useSearch } from '@tanstack/react-router';
import { MousePointerClick } from 'lucide-react';
import { useEffect, useEffectEvent, type ReactNode } from 'react';
import { Empty, Loading } from '../../shared/ui/states.tsx';
import { BulkBar } from './bulk/bulk-bar.tsx';
import { useTicks } from './bulk/ticks.ts';
import { strikeOff } from './cache.ts';
import { COUNTED_VIEWS, countOf, useCounts } from './counts.ts';
import classes from './inbox.module.css';
import { ItemPane } from './item/item-pane.tsx';
import { ItemList } from './list/item-list.tsx';
import { useListKeys } from './list/list-keys.ts';
import { nextAfter } from './list/rows.ts';
import { Toolbar } from './list/toolbar.tsx';
import { useList } from './list/use-list.ts';
import { ViewTabs } from './list/view-tabs.tsx';
import { t } from './messages.ts';
import { usePlace, useViews } from './place.ts';
import { identityOf } from './selection.ts';

export function InboxPage(): ReactNode {
  const { view } = useSearch({ from: '/inbox' });
  const views = useViews();
  return view && views.includes(view) ? <Inbox /> : <ChooseView />;
}

/** An address without a view leads to the first in which something waits. */
function ChooseView(): ReactNode {
  const { data: counts, isPending } = useCounts();
  const { selection, select } = usePlace();
  const views = useViews();
  const view = COUNTED_VIEWS.find((each) => views.includes(each) && countOf(counts, each) > 0) ?? 'mine';
  const go = useEffectEvent(() => select({ ...selection, view }, { replace: true }));
  useEffect(() => {
    if (!isPending) go();
  }, [isPending]);
  return <Loading />;
}

function Inbox(): ReactNode {
  const { selection, openKey, open } = usePlace();
  const list = useList(selection, openKey);
  const ticks = useTicks(list.rows, identityOf(selection));
  useListKeys(list, ticks);
  const next = nextAfter(list.rows, openKey ?? '');

  return (
    <div className={classes.inbox} data-open={openKey !== undefined || undefined}>
      <VisuallyHidden component="h1">{t('title')}</VisuallyHidden>
      <section className={classes.listPane} aria-label={t('listPane')}>
        <ViewTabs />
        <Toolbar />
        <ItemList key={identityOf(selection)} list={list} ticks={ticks} />
        <BulkBar ticks={ticks} />
      </section>
      <div className={classes.itemPane}>
        {openKey !== undefined ? (
          <ItemPane
            key={openKey}
            itemKey={openKey}
            kind={list.rows.find(({ item }) => item.key === openKey)?.item.kind}
            onward={{
              hasNext: next !== undefined,
              skip: () => open(next?.key),
              finish: () => {
                strikeOff([openKey]);
                open(next?.key);
              },
            }}
          />
        ) : (
          list.rows.some(({ isGone }) => !isGone) && (
            <Empty
              icon={MousePointerClick}
              title={t('nothingOpen')}
              hint={t('nothingOpenHint')}
              action={
                next && (
                  <Button size="xs" onClick={() => open(next.key)}>
                    {t('startAtTop')}
                  </Button>
                )
              }
            />
          )
        )}
      </div>
    </div>
  );
}
