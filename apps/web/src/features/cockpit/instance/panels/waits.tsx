import type { InstanceMoment, InstanceWait } from '@millrace/api';
import type { ReactNode } from 'react';
import { formatList } from '../../../../shared/i18n/format.ts';
import { Copyable } from '../../../../shared/ui/copyable.tsx';
import { RelativeTime } from '../../../../shared/ui/relative-time.tsx';
import { Empty } from '../../../../shared/ui/states.tsx';
import type { NameOf } from '../../diagram/index.ts';
import page from '../instance.module.css';
import { t } from '../messages.ts';
import { Fact, Iteration } from '../parts.tsx';
import { useInstance, useNamesAt, useView } from '../view.ts';
import classes from './panels.module.css';
import { WaitActions } from './wait-actions.tsx';

function headlineOf(wait: InstanceWait, worker: string | undefined): string {
  switch (wait.kind) {
    case 'job':
      return worker === undefined ? t('wait.job', { status: wait.status }) : t('leased', { worker });
    case 'task':
      return t('wait.task', { who: wait.assignee ?? (formatList(wait.candidates, 'or') || t('anyone')) });
    case 'incident':
      return t('wait.incident', { owner: wait.owner });
    case 'message':
    case 'signal':
      return t(`wait.${wait.kind}`, { name: wait.name });
    case 'child':
      return t('wait.child', { workflowId: wait.workflowId });
    case 'caller':
      return t('wait.caller', { code: wait.code });
    default:
      return t(`wait.${wait.kind}`);
  }
}

const TimeFact = ({ label, time }: { label: string; time: string | undefined }): ReactNode =>
  time && (
    <Fact label={label}>
      <RelativeTime time={time} />
    </Fact>
  );

function Wait({ wait, nameOf, isNow }: { wait: InstanceWait; nameOf: NameOf; isNow: boolean }): ReactNode {
  const { leases, hindrances } = useInstance();
  // Leases and hindrances are not in the history, so they are known only of the present.
  const job = isNow && wait.kind === 'job' ? wait : undefined;
  const worker = leases.find(({ key }) => key === job?.key)?.worker;
  const isAvailable = job?.status === 'ready' && worker === undefined;
  const obstacles = isAvailable ? hindrances.filter(({ jobType }) => jobType === job.jobType) : [];
  return (
    <li>
      <div className={classes.head}>
        <h2>
          {nameOf(wait.elementId)}
          <Iteration of={wait.iteration} />
        </h2>
        <span className={wait.kind === 'incident' ? classes.danger : undefined}>{headlineOf(wait, worker)}</span>
        <span className={classes.aside}>{isNow && <WaitActions wait={wait} />}</span>
      </div>
      {wait.kind === 'incident' && <p>{wait.message}</p>}
      {wait.kind === 'job' && <p>{t('job', { jobType: wait.jobType, before: wait.attempt - 1 })}</p>}
      {wait.kind === 'join' && <p>{t('missing', { flows: formatList(wait.missing.map(nameOf), 'or') })}</p>}
      {obstacles.map(({ code, message }) => (
        <p key={code} className={page.warning}>
          {message}
        </p>
      ))}
      {wait.kind !== 'join' && (
        <dl className={page.facts}>
          <TimeFact label={t('since')} time={wait.since} />
          {'dueAt' in wait && <TimeFact label={t('due')} time={wait.dueAt} />}
          {wait.kind === 'job' && <TimeFact label={t('nextAttempt')} time={wait.retryAt} />}
          {wait.kind === 'job' && (
            <Fact label={t('operationKey')}>
              <Copyable value={wait.operationKey} what={t('theOperationKey')} />
            </Fact>
          )}
          {wait.kind === 'message' && (
            <Fact label={t('correlationKey')}>
              <Copyable value={wait.correlationKey} what={t('theCorrelationKey')} />
            </Fact>
          )}
        </dl>
      )}
    </li>
  );
}

export function Waits({ moment }: { moment: InstanceMoment }): ReactNode {
  const { waits, waitCount, keptMessages } = moment;
  const [nameOf, { event, element }, { events }] = [useNamesAt(moment.version), useView(), useInstance()];
  const isNow = event === undefined || event === events;
  return (
    <>
      {waits.length === 0 && <Empty compact title={t(element ? 'noWaitsHere' : 'noWaits')} hint={t('noWaitsHint')} />}
      <ul className={classes.list}>
        {waits.map((wait, index) => (
          <Wait key={'key' in wait ? wait.key : `join ${index}`} wait={wait} nameOf={nameOf} isNow={isNow} />
        ))}
      </ul>
      {waitCount > waits.length && (
        <p className={classes.remark}>{t('narrow', { listed: waits.length, count: waitCount })}</p>
      )}
      {keptMessages.length > 0 && <p className={classes.remark}>{t('kept', { names: formatList(keptMessages) })}</p>}
    </>
  );
}
