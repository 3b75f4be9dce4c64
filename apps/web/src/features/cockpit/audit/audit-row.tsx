import type { AuditEntry } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { formatDateTime, formatValue } from '../../../shared/i18n/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { tableClasses } from '../../../shared/ui/table.tsx';
import classes from './audit.module.css';
import { detailName, isKnownAction, t } from './messages.ts';

function Subject({ kind, id, executionId }: AuditEntry['subject']): ReactNode {
  const link = { className: tableClasses.link, children: id };
  if (executionId) return <Link {...link} to="/cockpit/instances/$key" params={{ key: executionId }} />;
  if (kind === 'process') return <Link {...link} to="/cockpit/processes/$process" params={{ process: id }} />;
  if (kind !== 'operation') return <Link {...link} to="/cockpit/audit" search={{ subject: id }} />;
  return (
    <Link {...link} to="/cockpit/operations/$id" params={{ id }}>
      {t('operation', { id })}
    </Link>
  );
}

const EXACT_TIME = /^\d{4}-\d\d-\d\dT[\d:.]+Z$/;

function describeDetail([name, value]: [string, AuditEntry['details'][string]]): string {
  const isTime = typeof value === 'string' && EXACT_TIME.test(value) && !Number.isNaN(Date.parse(value));
  return formatValue({ [detailName(name)]: isTime ? formatDateTime(value) : value });
}

export function AuditRow({ entry: { at, by, action, subject, reason, details } }: { entry: AuditEntry }): ReactNode {
  const facts = Object.entries(details).filter(([, value]) => !Array.isArray(value) || value.length > 0);
  return (
    <tr>
      <th scope="row">
        <span className={tableClasses.name}>{isKnownAction(action) ? t(action) : action}</span> <Subject {...subject} />
        {facts.length > 0 && <div className={classes.details}>{facts.map(describeDetail).join(' · ')}</div>}
      </th>
      <td className={classes.reason}>{reason}</td>
      <td data-label={t('who')}>
        <Link className={classes.who} to="/cockpit/audit" search={{ by: by.id }} title={by.id}>
          {by.name}
        </Link>
      </td>
      <td className={tableClasses.quiet}>
        <RelativeTime time={at} />
      </td>
    </tr>
  );
}
