import { Button } from '@mantine/core';
import type { Alert, AlertRule } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import { useState, type ReactNode } from 'react';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Table, tableClasses as classes } from '../../../shared/ui/table.tsx';
import { instancesLink } from '../search/link.ts';
import { t } from './messages.ts';
import { Part } from './part.tsx';

const AT_FIRST = 5;

function AlertLink({ alert: { text, filter, jobType } }: { alert: Alert }): ReactNode {
  if (filter === null && jobType === null) return text;
  return (
    <Link {...(filter === null ? { to: '/cockpit/queues' } : instancesLink(filter))} className={classes.link}>
      {text}
    </Link>
  );
}

export function FiringAlerts({ rules }: { rules: AlertRule[] }): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const all = rules
    .flatMap(({ name, alerts }) => alerts.map((alert) => ({ name, alert })))
    .sort(
      (one, other) => one.alert.since.localeCompare(other.alert.since) || one.alert.id.localeCompare(other.alert.id),
    );
  if (all.length === 0) return null;
  const shown = showsAll ? all : all.slice(0, AT_FIRST);
  const columns = [{ title: t('alert') }, { title: t('rule'), width: '20%' }, { title: t('since'), width: '11rem' }];
  return (
    <Part title={t('firingNow')}>
      <Table label={t('firingNow')} columns={columns} hasKeys={false}>
        {shown.map(({ name, alert }) => (
          <tr key={alert.id}>
            <th scope="row">
              <AlertLink alert={alert} />
            </th>
            <td data-label={t('rule')}>{name}</td>
            <td className={classes.quiet} data-label={t('since')}>
              <RelativeTime time={alert.since} />
            </td>
          </tr>
        ))}
      </Table>
      {shown.length < all.length && (
        <div className={classes.bar}>
          <Button variant="default" size="xs" onClick={() => setShowsAll(true)}>
            {t('showAll', { count: all.length })}
          </Button>
        </div>
      )}
    </Part>
  );
}
