import { Button, NativeSelect } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { CircleAlert, SearchX, Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { useCockpitLive } from '../frame/live.ts';
import { useOutline } from './api.ts';
import { FilterBuilder } from './builder/filter-builder.tsx';
import { FilterBar } from './filter-bar.tsx';
import { instancesLink } from './link.ts';
import { t } from './messages.ts';
import { FoundList } from './results/found-list.tsx';
import { FOUND, useCount, useFirstPage } from './results/queries.ts';
import { SearchActions } from './search-actions.tsx';
import classes from './search.module.css';
import { useSelection, type Selection } from './selection.ts';

function NoInstances({ isFiltered }: { isFiltered: boolean }): ReactNode {
  if (!isFiltered) return <Empty icon={Workflow} title={t('none')} hint={t('noneHint')} />;
  const showAll = (
    <Button renderRoot={(props) => <Link {...props} {...instancesLink('')} />} variant="default" size="xs">
      {t('showAll')}
    </Button>
  );
  return <Empty icon={SearchX} title={t('noMatch')} hint={t('noMatchHint')} action={showAll} />;
}

function CountAndOrder(): ReactNode {
  const [{ filter, order }, select] = useSelection();
  const { data, isError } = useCount(filter);
  return (
    <div className={classes.summary}>
      <span>{data ? t('count', data) : isError && t('countFailed')}</span>
      <NativeSelect
        size="xs"
        aria-label={t('order')}
        data={(['newest', 'oldest'] as const).map((value) => ({ value, label: t(value) }))}
        value={order}
        onChange={(event) => select({ order: event.currentTarget.value as Selection['order'] })}
      />
    </div>
  );
}

export function SearchPage(): ReactNode {
  const [selection] = useSelection();
  const outline = useOutline(selection.filter);
  const first = useFirstPage(selection);
  useCockpitLive(FOUND);
  const mistake = isProblem(outline.error) && outline.error.status === 400 ? outline.error : undefined;
  return (
    <CockpitFrame tab="instances" actions={<SearchActions hasMatches={Boolean(first.data?.items.length)} />}>
      <search className={classes.search}>
        <FilterBar error={mistake} />
        {!mistake && (
          <div className={classes.tools}>
            {outline.data && <FilterBuilder outline={outline.data} isStale={outline.isPlaceholderData} />}
            <CountAndOrder />
          </div>
        )}
      </search>
      {mistake ? (
        <Empty icon={CircleAlert} title={t('mistaken')} hint={t('mistakenHint')} />
      ) : (
        <Loaded query={first}>
          {(page) =>
            page.items.length > 0 ? (
              <FoundList key={JSON.stringify(selection)} selection={selection} latest={page} />
            ) : (
              <NoInstances isFiltered={selection.filter !== ''} />
            )
          }
        </Loaded>
      )}
    </CockpitFrame>
  );
}
