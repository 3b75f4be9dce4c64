import { Button } from '@mantine/core';
import type { Operation } from '@millrace/api';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { Layers } from 'lucide-react';
import type { ReactNode } from 'react';
import { operationTitle } from '../../../shared/operations/titles.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { Table, tableClasses } from '../../../shared/ui/table.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { useCockpitLive } from '../frame/live.ts';
import { api, OPERATIONS } from './api.ts';
import { ApprovalSetting } from './approval-setting.tsx';
import classes from './bulk.module.css';
import { t } from './messages.ts';
import { PAGE_SIZE, usePager } from './pager.tsx';
import { hasStarted, Progress, StatusBadge } from './progress.tsx';

function Row({ operation }: { operation: Operation }): ReactNode {
  const { id, action, total, reason, status, proposedBy, proposedAt } = operation;
  return (
    <tr>
      <th scope="row">
        <Link to="/cockpit/operations/$id" params={{ id }} className={tableClasses.rowLink}>
          {operationTitle(action.type, total)}
        </Link>
        <div className={classes.oneLine}>{reason}</div>
      </th>
      <td>
        <StatusBadge status={status} />
      </td>
      <td>{hasStarted(operation) && <Progress operation={operation} />}</td>
      <td>
        {proposedBy.name}
        <div className={tableClasses.quiet}>
          <RelativeTime time={proposedAt} />
        </div>
      </td>
    </tr>
  );
}

export function OperationsPage(): ReactNode {
  const { cursor, buttons } = usePager();
  const query = useQuery({
    queryKey: [...OPERATIONS, 'list', cursor],
    queryFn: ({ signal }) => api('searchOperations', { body: { cursor, limit: PAGE_SIZE }, signal }),
    placeholderData: keepPreviousData,
  });
  useCockpitLive(OPERATIONS);
  const columns = [
    { title: t('operation') },
    { title: t('status'), width: '10rem' },
    { title: t('progress'), width: '25%' },
    { title: t('proposed'), width: '20%' },
  ];
  const find = (
    <Button component={Link} to="/cockpit/instances" variant="default" size="xs">
      {t('findInstances')}
    </Button>
  );
  return (
    <CockpitFrame tab="operations">
      <ApprovalSetting />
      <Loaded query={query}>
        {({ items, next }) =>
          items.length === 0 ? (
            <Empty icon={Layers} title={t('none')} hint={t('noneHint')} action={find} />
          ) : (
            <>
              <Table label={t('title')} columns={columns}>
                {items.map((operation) => (
                  <Row key={operation.id} operation={operation} />
                ))}
              </Table>
              {buttons(next)}
            </>
          )
        }
      </Loaded>
    </CockpitFrame>
  );
}
