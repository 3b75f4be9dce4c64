import type { RequestDetail } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import { Fragment, type ReactNode } from 'react';
import { refresh } from '../../../shared/api/query-client.ts';
import { Attachments, Comments, Diagram, Timeline } from '../../../shared/case/index.ts';
import { FormView } from '../../../shared/forms/form-view.tsx';
import { columnWords, isFilled } from '../../../shared/forms/plain-words.ts';
import { hasFields } from '../../../shared/forms/schema.ts';
import { useLive } from '../../../shared/live.ts';
import { BackLink } from '../../../shared/ui/back-link.tsx';
import { Copyable } from '../../../shared/ui/copyable.tsx';
import { Page } from '../../../shared/ui/page.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Section } from '../../../shared/ui/section.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { api } from '../api.ts';
import { t } from '../messages.ts';
import { titleOf } from '../state.tsx';
import classes from './request.module.css';
import { Standing } from './standing.tsx';
import { Withdrawal } from './withdrawal.tsx';

function Facts({ request }: { request: RequestDetail }): ReactNode {
  const { processName, columns, startTime, closeTime, workflowId } = request;
  const facts: [string, ReactNode][] = [
    [t('process'), processName],
    ...columns.filter(isFilled).map((column): [string, ReactNode] => [column.name, columnWords(column)]),
    [t('requestedAt'), <RelativeTime key="start" time={startTime} />],
    [t('closedAt'), closeTime && <RelativeTime key="close" time={closeTime} />],
    [t('reference'), <Copyable key="id" value={workflowId} what={t('referenceName')} />],
  ];
  return (
    <dl className={classes.facts}>
      {facts
        .filter(([, value]) => value !== null)
        .map(([name, value], index) => (
          <Fragment key={index}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

function Request({ request }: { request: RequestDetail }): ReactNode {
  const { key, form, variables } = request;
  return (
    <Page
      title={titleOf(request)}
      leading={<BackLink to="/requests" label={t('back')} />}
      actions={<Withdrawal request={request} />}
      width={1120}
    >
      <div className={classes.layout}>
        <div>
          <Standing request={request} />
          <Section title={t('where')}>
            <Diagram itemKey={key} height={340} />
          </Section>
          <Section title={t('attachments')}>
            <Attachments itemKey={key} alwaysShared />
          </Section>
          <Section title={t('comments')}>
            <Comments itemKey={key} alwaysShared />
          </Section>
          {hasFields(form) && (
            <Section title={t('entered')}>
              <FormView label={t('entered')} schema={form} values={variables} readOnly />
            </Section>
          )}
        </div>
        <div>
          <Facts request={request} />
          <Section title={t('history')}>
            <Timeline itemKey={key} />
          </Section>
        </div>
      </div>
    </Page>
  );
}

export function RequestPage(): ReactNode {
  const { key } = useParams({ from: '/requests/$key' });
  const query = useQuery({ queryKey: ['request', key], queryFn: () => api('getRequest', { id: key }) });
  useLive((keys) => {
    if (keys.length === 0 || keys.includes(key)) void refresh(['request', key]);
  });
  return <Loaded query={query}>{(request) => <Request key={key} request={request} />}</Loaded>;
}
