import { TextInput } from '@mantine/core';
import type { Overview } from '@millrace/api';
import { Link, useNavigate, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { language } from '../../../shared/i18n/language.ts';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { Empty } from '../../../shared/ui/states.tsx';
import { Table, tableClasses } from '../../../shared/ui/table.tsx';
import { formatSpan } from '../figures/format.ts';
import { t as figure } from '../figures/messages.ts';
import { Reading, READINGS } from '../figures/readings.tsx';
import { t } from './messages.ts';

type Process = Overview['processes'][number];

/** More than these are hard to look through. */
const FEW = 10;

const nameOf = ({ id, name }: Process): string => name ?? id;

function Row({ process, at, period }: { process: Process; at: string; period?: string }): ReactNode {
  const { id, latestVersion: version, targetMs, figures } = process;
  return (
    <tr style={{ verticalAlign: 'baseline' }}>
      <th scope="row">
        <Link
          to="/cockpit/processes/$process"
          params={{ process: id }}
          search={{ period }}
          className={`${tableClasses.link} ${tableClasses.name}`}
        >
          {nameOf(process)}
        </Link>
        <div className={tableClasses.quiet}>
          {targetMs === null
            ? t('version', { version })
            : t('versionAndTarget', { version, target: formatSpan(targetMs) })}
        </div>
      </th>
      {READINGS.map((name) => (
        <td key={name} data-label={figure(name)}>
          <Reading name={name} subject={{ figures, at, hasTarget: targetMs !== null }} />
        </td>
      ))}
    </tr>
  );
}

/** By name and not by trouble, so that no row moves when its figures do. */
export function ProcessTable({ overview: { processes, at } }: { overview: Overview }): ReactNode {
  const navigate = useNavigate();
  const { period, find = '' } = useSearch({ from: '/cockpit' });
  useCommands(
    processes.map((process) => ({
      label: nameOf(process),
      group: t('processes'),
      run: () => void navigate({ to: '/cockpit/processes/$process', params: { process: process.id } }),
    })),
  );
  const shown = processes
    .filter(({ id, name }) => [id, name].some((text) => text?.toLowerCase().includes(find.trim().toLowerCase())))
    .sort((one, other) => nameOf(one).localeCompare(nameOf(other), language.locale));
  const columns = [{ title: t('process'), width: '19%' }, ...READINGS.map((name) => ({ title: figure(name) }))];
  return (
    <>
      {(processes.length > FEW || find) && (
        <div className={tableClasses.bar}>
          <TextInput
            size="xs"
            type="search"
            aria-label={t('find')}
            placeholder={t('find')}
            defaultValue={find}
            onChange={({ target }) =>
              void navigate({ to: '/cockpit', search: { period, find: target.value || undefined }, replace: true })
            }
          />
        </div>
      )}
      {shown.length === 0 ? (
        <Empty compact title={t('noMatch')} hint={t('noMatchHint')} />
      ) : (
        <Table label={t('processes')} columns={columns}>
          {shown.map((process) => (
            <Row key={process.id} process={process} at={at} period={period} />
          ))}
        </Table>
      )}
    </>
  );
}
