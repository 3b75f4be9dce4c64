import { Badge } from '@mantine/core';
import type { FoundWorkflow } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import type { ComponentProps, ReactNode } from 'react';
import { formatList, formatValue } from '../../../../shared/i18n/format.ts';
import { RelativeTime } from '../../../../shared/ui/relative-time.tsx';
import { tableClasses } from '../../../../shared/ui/table.tsx';
import { formatSpan } from '../../figures/format.ts';
import { t } from '../messages.ts';
import classes from './results.module.css';

const MAX_STEPS = 2;

const COLOURS: Record<string, string> = {
  running: 'blue',
  parked: 'red',
  completed: 'green',
  compensated: 'yellow',
  failed: 'red',
  timedOut: 'orange',
};

function stepsOf({ activeElements }: FoundWorkflow): string {
  const names = activeElements.map(({ name }) => name);
  if (names.length <= MAX_STEPS + 1) return formatList(names);
  return t('andMore', { names: names.slice(0, MAX_STEPS).join(', '), count: names.length - MAX_STEPS });
}

interface FoundRowProps extends ComponentProps<'tr'> {
  found: FoundWorkflow;
  hasAttributes: boolean;
}

export function FoundRow({ found, hasAttributes, ...row }: FoundRowProps): ReactNode {
  const { workflowId, title, startTime, closeTime } = found;
  const state = found.parked ? 'parked' : (found.outcome ?? found.status);
  const steps = stepsOf(found);
  const attributes = Object.entries(found.searchAttributes).map(([name, value]) => formatValue({ [name]: value }));
  return (
    <tr {...row}>
      <th scope="row">
        <Link className={tableClasses.rowLink} to="/cockpit/instances/$key" params={{ key: found.executionId }}>
          {title ?? workflowId}
        </Link>
        {title !== null && <div className={classes.detail}>{workflowId}</div>}
      </th>
      <td>
        {found.processName ?? found.workflowType}{' '}
        <span className={tableClasses.quiet}>{t('version', { version: found.version })}</span>
      </td>
      <td className={classes.status}>
        <Badge color={COLOURS[state] ?? 'gray'}>{t('state', { state })}</Badge>
      </td>
      <td data-label={t('at')}>{steps || null}</td>
      {hasAttributes && (
        <td>{attributes.length > 0 && <div className={classes.detail}>{attributes.join(' · ')}</div>}</td>
      )}
      <td className={tableClasses.quiet} data-label={t('started')}>
        <RelativeTime time={startTime} />
        {closeTime && (
          <div className={classes.detail}>
            {t('took', { duration: formatSpan(Date.parse(closeTime) - Date.parse(startTime)) })}
          </div>
        )}
      </td>
    </tr>
  );
}
