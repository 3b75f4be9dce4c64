import { Button, Group } from '@mantine/core';
import type { MigrationCheck } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import { CircleCheck, CircleX } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatList } from '../../../shared/i18n/format.ts';
import { Table, tableClasses } from '../../../shared/ui/table.tsx';
import type { NameOf } from '../diagram/index.ts';
import { t } from './messages.ts';
import classes from './migration.module.css';

const AT_A_TIME = 50;

function Row({ check, nameOf }: { check: MigrationCheck; nameOf: NameOf }): ReactNode {
  const { workflowId, executionId, active = [], canMigrate, obstacles } = check;
  const Icon = canMigrate ? CircleCheck : CircleX;
  return (
    <tr>
      <th scope="row">
        <Link to="/cockpit/instances/$key" params={{ key: executionId }} className={tableClasses.link}>
          {workflowId}
        </Link>
      </th>
      <td data-label={t('at')}>{formatList(active.map(nameOf))}</td>
      <td>
        <span className={classes.result} data-fine={canMigrate || undefined}>
          <Icon size={14} aria-hidden />
          {t(canMigrate ? 'canMove' : 'cannotMove')}
        </span>
      </td>
      <td>
        {obstacles.map(({ message }) => (
          <div key={message}>{message}</div>
        ))}
      </td>
    </tr>
  );
}

export function Checks({ checks, nameOf }: { checks: MigrationCheck[]; nameOf: NameOf }): ReactNode {
  const [shown, setShown] = useState(AT_A_TIME);
  const columns = [
    { title: t('workflow'), width: '18%' },
    { title: t('at'), width: '20%' },
    { title: t('result'), width: '9rem' },
    { title: t('obstacles') },
  ];
  return (
    <>
      <Table label={t('eachInstance')} columns={columns}>
        {checks.slice(0, shown).map((check) => (
          <Row key={check.executionId} check={check} nameOf={nameOf} />
        ))}
      </Table>
      {checks.length > shown && (
        <Group justify="center" p="sm">
          <Button variant="default" size="xs" onClick={() => setShown(shown + AT_A_TIME)}>
            {t('showMore')}
          </Button>
        </Group>
      )}
    </>
  );
}
