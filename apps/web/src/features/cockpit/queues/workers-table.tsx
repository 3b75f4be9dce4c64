import type { SeenWorker } from '@millrace/api';
import { Badge, Group } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Table, tableClasses } from '../../../shared/ui/table.tsx';
import { t } from './messages.ts';
import classes from './queues.module.css';

const Row = ({ name, buildId, taskQueue, types, lastPollAt, polling }: SeenWorker): ReactNode => (
  <tr>
    <th scope="row">
      <Group gap={6}>
        <span className={tableClasses.name}>{name}</span>
        <Badge color={polling ? 'green' : 'gray'}>{t(polling ? 'polling' : 'silent')}</Badge>
      </Group>
      {buildId && <div className={tableClasses.quiet}>{t('build', { id: buildId })}</div>}
    </th>
    <td>
      <div className={classes.types}>
        {types.map((type) => (
          <Link key={type} className={tableClasses.link} to="/cockpit/queues" search={{ type }}>
            {type}
          </Link>
        ))}
      </div>
    </td>
    <td data-label={t('taskQueue')}>{taskQueue}</td>
    <td data-label={t('lastPoll')} className={tableClasses.quiet}>
      <RelativeTime time={lastPollAt} />
    </td>
  </tr>
);

export function WorkersTable({ workers }: { workers: SeenWorker[] }): ReactNode {
  const columns = [
    { title: t('worker'), width: '30%' },
    { title: t('pollsFor') },
    { title: t('taskQueue'), width: '13%' },
    { title: t('lastPoll'), width: '16%' },
  ];
  return (
    <Table label={t('workers')} columns={columns}>
      {workers.map((one) => (
        <Row key={JSON.stringify([one.name, one.buildId, one.taskQueue, one.types])} {...one} />
      ))}
    </Table>
  );
}
