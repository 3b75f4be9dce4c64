import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { usePageTitle } from '../../../shared/ui/page.tsx';
import { countOf, formatCount, useCounts } from '../counts.ts';
import { t } from '../messages.ts';
import { usePlace, useViews } from '../place.ts';
import classes from './list.module.css';

export function ViewTabs(): ReactNode {
  const { data: counts } = useCounts();
  const { selection } = usePlace();
  usePageTitle(t('pageTitle', { view: t(`view.${selection.view}`) }));
  // Approvals are rare, and the tabs have little room.
  const views = useViews().filter(
    (view) => view !== 'operations' || view === selection.view || countOf(counts, view) > 0,
  );
  return (
    <nav className={classes.tabs} aria-label={t('views')}>
      {views.map((view) => (
        <Link key={view} to="/inbox" search={{ view }} className={classes.tab}>
          {t(`view.${view}`)}{' '}
          {counts && countOf(counts, view) > 0 && (
            <span className={classes.count}>{formatCount(countOf(counts, view), counts.cap)}</span>
          )}
        </Link>
      ))}
    </nav>
  );
}
