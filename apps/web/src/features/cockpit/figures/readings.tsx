import type { Figures } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../shared/i18n/format.ts';
import classes from './figures.module.css';
import { formatShare, formatSpan } from './format.ts';
import { FigureLink, OldestLink } from './links.tsx';
import { t } from './messages.ts';

/** The headline figures, in the order of the tiles and of the overview's columns. */
export const READINGS = ['share', 'running', 'parked', 'inDoubt', 'compensated', 'jobWait'] as const;

export interface Subject {
  figures: Figures;
  at: string;
  hasTarget: boolean;
}

interface Reading {
  value: ReactNode;
  notes: ReactNode;
}

const none = (): ReactNode => <span data-tone="quiet">{t('none')}</span>;

function share({ figures: { share: part, metTarget, missedTarget, overdue }, hasTarget }: Subject): Reading {
  if (part === null) return { value: none(), notes: <span>{t(hasTarget ? 'noneJudged' : 'noTarget')}</span> };
  return {
    value: (
      <FigureLink figure={metTarget} name={t('share')}>
        {formatShare(part)}
      </FigureLink>
    ),
    notes: (
      <>
        {missedTarget.count > 0 && (
          <FigureLink figure={missedTarget}>{t('missed', { count: missedTarget.count })}</FigureLink>
        )}
        {overdue.count > 0 && (
          <FigureLink figure={overdue} alarm="warning">
            {t('overdue', { count: overdue.count })}
          </FigureLink>
        )}
      </>
    ),
  };
}

function inDoubt({ figures: { inDoubt: figure } }: Subject): Reading {
  return {
    value: (
      <FigureLink figure={figure} name={t('inDoubt')} alarm="warning">
        {formatNumber(figure.effects)}
      </FigureLink>
    ),
    notes: figure.count > 0 && <span>{t('inInstances', { count: figure.count })}</span>,
  };
}

function compensated({ figures }: Subject): Reading {
  const count = figures.completed.count + figures.compensated.count + figures.failed.count;
  return {
    value: <FigureLink figure={figures.compensated} name={t('compensated')} />,
    notes: count > 0 && <span>{t('ofEnded', { count })}</span>,
  };
}

function jobWait({ figures: { jobWait: waits, oldestWaitingJob }, at }: Subject): Reading {
  const mean = waits && formatSpan(waits.meanMs);
  return {
    value: mean ? (
      <Link to="/cockpit/queues" className={classes.link} aria-label={t('named', { name: t('jobWait'), value: mean })}>
        {mean}
      </Link>
    ) : (
      none()
    ),
    notes: (
      <>
        {waits && <span>{t('longestWait', { duration: formatSpan(waits.longestMs) })}</span>}
        <OldestLink oldest={oldestWaitingJob} at={at} words="waitingNow" />
      </>
    ),
  };
}

const READERS: Record<(typeof READINGS)[number], (subject: Subject) => Reading> = {
  share,
  running: ({ figures, at }) => ({
    value: <FigureLink figure={figures.running} name={t('running')} />,
    notes: <OldestLink oldest={figures.oldestOpen} at={at} />,
  }),
  parked: ({ figures, at }) => ({
    value: <FigureLink figure={figures.parked} name={t('parked')} alarm="danger" />,
    notes: <OldestLink oldest={figures.oldestParked} at={at} />,
  }),
  inDoubt,
  compensated,
  jobWait,
};

/** One headline figure, and what there is to add about it. */
export function Reading({ name, subject }: { name: (typeof READINGS)[number]; subject: Subject }): ReactNode {
  const { value, notes } = READERS[name](subject);
  return (
    <>
      <span className={classes.value}>{value}</span>
      <span className={classes.notes}>{notes}</span>
    </>
  );
}

export function Tiles({ targetMs, ...subject }: Subject & { targetMs?: number | null }): ReactNode {
  return (
    <section aria-label={t('figures')}>
      <dl className={classes.tiles}>
        {READINGS.map((name) => (
          <div key={name}>
            <dt>{name === 'share' && targetMs ? t('shareOf', { duration: formatSpan(targetMs) }) : t(name)}</dt>
            <dd>
              <Reading name={name} subject={subject} />
            </dd>
          </div>
        ))}
      </dl>
    </section>
  );
}
