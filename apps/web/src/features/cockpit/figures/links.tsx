import type { Figure, Oldest } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatExactTime, formatNumber } from '../../../shared/i18n/format.ts';
import { instancesLink } from '../search/link.ts';
import classes from './figures.module.css';
import { formatAge } from './format.ts';
import { t } from './messages.ts';

export type Alarm = 'warning' | 'danger';

interface FigureLinkProps {
  figure: Figure;
  /** What a bare number counts, for screen readers. */
  name?: string;
  /** Its colour, unless it is zero. */
  alarm?: Alarm;
  /** Defaults to the count. */
  children?: string;
}

/** A number that leads to the instances that it counts. */
export function FigureLink({ figure, name, alarm, children = formatNumber(figure.count) }: FigureLinkProps): ReactNode {
  return (
    <Link
      {...instancesLink(figure.filter)}
      className={classes.link}
      data-tone={children === formatNumber(0) ? 'quiet' : alarm}
      aria-label={name && t('named', { name, value: children })}
    >
      {children}
    </Link>
  );
}

interface OldestLinkProps {
  oldest: Oldest;
  at: string;
  words?: 'oldest' | 'waitingNow';
}

export function OldestLink({ oldest, at, words = 'oldest' }: OldestLinkProps): ReactNode {
  if (!oldest) return null;
  return (
    <Link
      to="/cockpit/instances/$key"
      params={{ key: oldest.executionId }}
      className={classes.link}
      title={formatExactTime(oldest.since)}
    >
      {t(words, { age: formatAge(oldest.since, at) })}
    </Link>
  );
}
