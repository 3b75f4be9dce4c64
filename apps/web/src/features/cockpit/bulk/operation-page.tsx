import type { Operation } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { refresh } from '../../../shared/api/query-client.ts';
import { Decision, PendingTrials, Proposal } from '../../../shared/operations/index.ts';
import { operationTitle } from '../../../shared/operations/titles.ts';
import { BackLink } from '../../../shared/ui/back-link.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Section } from '../../../shared/ui/section.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { useCockpitLive } from '../frame/live.ts';
import { useMayMend } from '../frame/rights.ts';
import { api, OPERATIONS } from './api.ts';
import classes from './bulk.module.css';
import { Controls } from './controls.tsx';
import { t } from './messages.ts';
import { hasStarted, Progress, StatusBadge } from './progress.tsx';
import { Results } from './results.tsx';

function Log({ operation }: { operation: Operation }): ReactNode {
  const { log, approvedBy, status, endedAt } = operation;
  const remarkOn = ({ move, reason }: Operation['log'][number]): string | null => {
    if (move !== 'propose') return reason;
    return hasStarted(operation) && !approvedBy ? t('unapproved') : null;
  };
  return (
    <ol className={classes.log}>
      {log.map((entry, index) => (
        <li key={index}>
          {t(`log.${entry.move}`, { name: entry.by.name })} <RelativeTime time={entry.at} />
          <div>{remarkOn(entry)}</div>
        </li>
      ))}
      {status === 'completed' && endedAt && (
        <li>
          {t('ended')} <RelativeTime time={endedAt} />
        </li>
      )}
    </ol>
  );
}

function Details({ operation }: { operation: Operation }): ReactNode {
  const isToDecide = useMayMend() && operation.status === 'proposed';
  return (
    <>
      <div className={classes.summary}>
        <div className={classes.standing}>
          <StatusBadge status={operation.status} />
          {hasStarted(operation) && <Progress operation={operation} />}
        </div>
        <Section title={t('proposal')}>
          <div className={classes.proposal}>
            <Proposal operation={operation} />
            {isToDecide && <PendingTrials operation={operation} />}
            {isToDecide && <Decision operation={operation} onDecided={() => void refresh(OPERATIONS)} />}
          </div>
        </Section>
        <Section title={t('log')}>
          <Log operation={operation} />
        </Section>
      </div>
      <Results operation={operation} />
    </>
  );
}

export function OperationPage(): ReactNode {
  const { id } = useParams({ from: '/cockpit/operations/$id' });
  const query = useQuery({
    queryKey: [...OPERATIONS, id, 'operation'],
    queryFn: ({ signal }) => api('getOperation', { id, signal }),
  });
  useCockpitLive([...OPERATIONS, id]);
  const [{ data }, mayMend] = [query, useMayMend()];
  return (
    <CockpitFrame
      tab="operations"
      title={data && operationTitle(data.action.type, data.total)}
      leading={<BackLink to="/cockpit/operations" label={t('back')} />}
      actions={data && mayMend && <Controls key={id} operation={data} />}
    >
      <Loaded query={query}>{(operation) => <Details key={id} operation={operation} />}</Loaded>
    </CockpitFrame>
  );
}
