import type { Page } from '@millrace/api';
import { Button } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { Section } from '../../../shared/ui/section.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { tableClasses } from '../../../shared/ui/table.tsx';
import { PAGE_SIZE, usePager } from '../bulk/pager.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { useCockpitLive } from '../frame/live.ts';
import { api, QUEUES } from './api.ts';
import { BacklogTable } from './backlog-table.tsx';
import { ChangeDialog, type Change } from './dialogs.tsx';
import { t } from './messages.ts';
import classes from './queues.module.css';
import { WorkersTable } from './workers-table.tsx';

const NONE = { jobTypes: 'noJobTypes', taskQueues: 'noTaskQueues', workers: 'noWorkers' } as const;

interface ListProps<Item> {
  name: keyof typeof NONE;
  type?: string;
  read: (body: { type?: string; cursor?: string; limit: number }) => Promise<Page<Item>>;
  children: (items: Item[]) => ReactNode;
}

function List<Item>({ name, type, read, children }: ListProps<Item>): ReactNode {
  const { cursor, buttons } = usePager();
  const query = useQuery({
    queryKey: [...QUEUES, name, type, cursor],
    queryFn: () => read({ type, cursor, limit: PAGE_SIZE }),
    placeholderData: keepPreviousData,
  });
  return (
    <Section title={t(name)}>
      <Loaded query={query} compact>
        {({ items, next }) => (
          <>
            {items.length > 0 ? children(items) : <Empty compact title={t(NONE[name])} hint={t(`${NONE[name]}Hint`)} />}
            {buttons(next)}
          </>
        )}
      </Loaded>
    </Section>
  );
}

export function QueuesPage(): ReactNode {
  const { type } = useSearch({ from: '/cockpit/queues' });
  const [change, setChange] = useState<Change>();
  useCockpitLive(QUEUES);
  return (
    <CockpitFrame tab="queues">
      {type !== undefined && (
        <div className={`${tableClasses.bar} ${classes.only}`}>
          {t('onlyType', { type })}
          <Button component={Link} to="/cockpit/queues" variant="default" size="compact-xs">
            {t('showAll')}
          </Button>
        </div>
      )}
      <div key={type} className={classes.lists}>
        <List name="jobTypes" type={type} read={(body) => api('searchJobTypes', { body })}>
          {(lines) => (
            <>
              <BacklogTable of="jobType" lines={lines} open={setChange} />
              {lines.some(({ delayed }) => delayed > 0) && <p className={classes.legend}>{t('legend')}</p>}
            </>
          )}
        </List>
        {type === undefined && (
          <List name="taskQueues" read={(body) => api('searchTaskQueues', { body })}>
            {(lines) => <BacklogTable of="taskQueue" lines={lines} open={setChange} />}
          </List>
        )}
        <List name="workers" type={type} read={(body) => api('searchWorkers', { body })}>
          {(workers) => <WorkersTable workers={workers} />}
        </List>
      </div>
      {change && <ChangeDialog {...change} close={() => setChange(undefined)} />}
    </CockpitFrame>
  );
}
