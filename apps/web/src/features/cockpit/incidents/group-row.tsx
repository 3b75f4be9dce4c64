import { Badge, Button } from '@mantine/core';
import type { IncidentGroup } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { tableClasses } from '../../../shared/ui/table.tsx';
import { instancesLink } from '../search/link.ts';
import classes from './incidents.module.css';
import { t } from './messages.ts';

/** A retry of these may act a second time. */
const IN_DOUBT = ['EFFECT_UNKNOWN', 'EFFECT_PARTIAL', 'KEY_EXPIRED', 'PIVOT_IN_DOUBT'];
const NAMED_LENGTH = 120;

export function GroupRow({ group, retry }: { group: IncidentGroup; retry?: () => void }): ReactNode {
  const { workflowType, processName, elementName, message, instances, incidents } = group;
  return (
    <tr>
      <th scope="row">
        <div className={classes.step}>
          <span className={tableClasses.name}>{elementName}</span>
          <Link to="/cockpit/processes/$process" params={{ process: workflowType }} className={tableClasses.link}>
            {processName}
          </Link>
          {IN_DOUBT.includes(group.code) && <Badge color="yellow">{t('inDoubt')}</Badge>}
        </div>
        <div className={classes.message} title={message}>
          {message}
        </div>
      </th>
      <td>
        <Link {...instancesLink(group.filter)} className={tableClasses.link}>
          {t('instances', { count: instances })}
        </Link>
        {incidents > instances && <div className={tableClasses.quiet}>{t('incidents', { count: incidents })}</div>}
      </td>
      <td data-label={t('owner')}>{group.owner}</td>
      <td className={tableClasses.quiet} data-label={t('first')}>
        <RelativeTime time={group.firstAt} />
      </td>
      <td className={tableClasses.quiet} data-label={t('latest')}>
        <RelativeTime time={group.lastAt} />
      </td>
      {retry && (
        <td>
          <div className={tableClasses.actions}>
            <Button
              variant="default"
              size="xs"
              aria-label={t('retryNamed', { step: elementName, message: message.slice(0, NAMED_LENGTH) })}
              onClick={retry}
            >
              {t('retry')}
            </Button>
          </div>
        </td>
      )}
    </tr>
  );
}
