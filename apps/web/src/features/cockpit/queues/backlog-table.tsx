import { ActionIcon, Badge, Group, Menu } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../shared/i18n/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Table, tableClasses } from '../../../shared/ui/table.tsx';
import { useMayMend } from '../frame/rights.ts';
import { Signed } from '../releases/signed.tsx';
import { filterOf, instancesLink } from '../search/link.ts';
import type { Change } from './dialogs.tsx';
import { nameOf, troubleOf, type Line, type Trouble } from './figures.ts';
import { t } from './messages.ts';
import classes from './queues.module.css';

const COLOURS: Record<Trouble, string> = { paused: 'yellow', noWorker: 'red', atLimit: 'gray', busy: 'gray' };

interface RowProps {
  line: Line;
  open: (change: Change) => void;
}

function RowMenu({ line, open }: RowProps): ReactNode {
  const mayMend = useMayMend();
  const name = nameOf(line);
  const isType = 'type' in line;
  const filter = isType ? filterOf`jobType = ${name}` : filterOf`taskQueue = ${name} AND status = 'running'`;
  const kind = isType && line.paused ? 'resume' : 'pause';
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={t('actionsOf', { name })}>
          <Ellipsis size={16} aria-hidden />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item renderRoot={(props) => <Link {...props} {...instancesLink(filter)} />}>
          {t(isType ? 'instances' : 'instancesOnQueue')}
        </Menu.Item>
        {mayMend && <Menu.Item onClick={() => open({ kind: 'limit', line })}>{t('openLimits')}</Menu.Item>}
        {mayMend && isType && <Menu.Item onClick={() => open({ kind, line })}>{t(`${kind}.open`)}</Menu.Item>}
      </Menu.Dropdown>
    </Menu>
  );
}

function Row({ line, open }: RowProps): ReactNode {
  const { concurrency, rate, oldestAvailableAt } = line;
  const trouble = troubleOf(line);
  const limits = [concurrency && t('atOnce', { count: concurrency }), rate && t('rate', rate)].filter(Boolean);
  const figure = (name: 'available' | 'leased' | 'delayed' | 'workers'): ReactNode => (
    <td data-label={t(name)} className={line[name] === 0 ? tableClasses.quiet : undefined}>
      {formatNumber(line[name])}
    </td>
  );
  return (
    <tr className={classes.line}>
      <th scope="row">
        <Group gap={6}>
          {'type' in line ? (
            <Link className={tableClasses.link} to="/cockpit/queues" search={{ type: line.type }}>
              {line.type}
            </Link>
          ) : (
            <span className={tableClasses.name}>{line.taskQueue}</span>
          )}
          {trouble && <Badge color={COLOURS[trouble]}>{t(`trouble.${trouble}`)}</Badge>}
        </Group>
        {'paused' in line && line.paused && (
          <div className={tableClasses.quiet}>
            <Signed {...line.paused} />
          </div>
        )}
      </th>
      {figure('available')}
      {figure('leased')}
      {figure('delayed')}
      {figure('workers')}
      <td data-label={t('oldest')}>{oldestAvailableAt && <RelativeTime time={oldestAvailableAt} />}</td>
      <td data-label={t('limits')}>{limits.length > 0 && limits.join(', ')}</td>
      <td>
        <div className={tableClasses.actions}>
          <RowMenu line={line} open={open} />
        </div>
      </td>
    </tr>
  );
}

interface BacklogTableProps extends Pick<RowProps, 'open'> {
  of: 'jobType' | 'taskQueue';
  lines: Line[];
}

export function BacklogTable({ of, lines, open }: BacklogTableProps): ReactNode {
  const columns = [
    { title: t(of), width: '30%' },
    ...(['available', 'leased', 'delayed', 'workers'] as const).map((name) => ({ title: t(name) })),
    { title: t('oldest'), width: '13%' },
    { title: t('limits'), width: '16%' },
    { width: '4rem' },
  ];
  return (
    <Table label={t(`${of}s`)} columns={columns}>
      {lines.map((line) => (
        <Row key={nameOf(line)} line={line} open={open} />
      ))}
    </Table>
  );
}
