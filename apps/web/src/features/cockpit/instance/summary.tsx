import type { InstanceDetail } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatDuration, formatExactTime } from '../../../shared/i18n/format.ts';
import { Copyable } from '../../../shared/ui/copyable.tsx';
import { RelativeTime, useNow } from '../../../shared/ui/relative-time.tsx';
import classes from './instance.module.css';
import { t } from './messages.ts';
import { Fact, InstanceLink } from './parts.tsx';
import { Standing } from './standing.tsx';
import { useInstance, useNamesAt } from './view.ts';

function Target({ instance: { status, closeTime }, time }: { instance: InstanceDetail; time: string }): ReactNode {
  const now = useNow();
  const isLate = (closeTime ? Date.parse(closeTime) : now) > Date.parse(time);
  const isMet = status === 'completed' && !isLate;
  return (
    <span className={isLate || (closeTime && !isMet) ? classes.warning : undefined} title={formatExactTime(time)}>
      {closeTime ? (
        t(isMet ? 'targetMet' : 'targetMissed')
      ) : (
        <>
          {isLate && t('overdue')} <RelativeTime time={time} />
        </>
      )}
    </span>
  );
}

/** What is true of the instance now, wherever the slider is. */
export function Summary(): ReactNode {
  const instance = useInstance();
  const { workflowType, version, workflowId, executionId, startTime, closeTime, targetTime, parent, run } = instance;
  const nameOf = useNamesAt(version);
  const latest = instance.runs.at(-1);
  return (
    <>
      <div className={classes.summary}>
        <Standing run={instance} />
        <dl className={classes.facts}>
          <Fact label={t('process')}>
            <Link className={classes.link} to="/cockpit/processes/$process" params={{ process: workflowType }}>
              {t('processVersion', { name: nameOf(workflowType), version })}
            </Link>
          </Fact>
          <Fact label={t('started')}>
            <RelativeTime time={startTime} />
          </Fact>
          {closeTime && (
            <Fact label={t('ended')}>
              <time dateTime={closeTime} title={formatExactTime(closeTime)}>
                {t('took', { duration: formatDuration(Date.parse(closeTime) - Date.parse(startTime)) })}
              </time>
            </Fact>
          )}
          {targetTime && (
            <Fact label={t('target')}>
              <Target instance={instance} time={targetTime} />
            </Fact>
          )}
          {parent && (
            <Fact label={t('calledBy')}>
              <InstanceLink to={parent}>{parent.workflowId}</InstanceLink>
            </Fact>
          )}
          <Fact label={t('workflowId')}>
            <Copyable value={workflowId} what={t('theWorkflowId')} />
          </Fact>
          <Fact label={t('key')}>
            <Copyable value={executionId} what={t('theKey')} />
          </Fact>
        </dl>
      </div>
      {instance.cancelRequested && !closeTime && <p className={classes.note}>{t('cancelling')}</p>}
      {latest && latest.run > run && (
        <p className={classes.note}>
          {t('laterRun', { run })} <InstanceLink to={latest}>{t('openRun', { run: latest.run })}</InstanceLink>
        </p>
      )}
    </>
  );
}
