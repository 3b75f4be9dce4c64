import type { ProcessReleases, ProcessVersion } from '@millrace/api';
import { ActionIcon, Badge, Group, Menu } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { Ellipsis } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatNumber } from '../../../shared/i18n/format.ts';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { tableClasses } from '../../../shared/ui/table.tsx';
import { allOf, filterOf, instancesLink } from '../search/link.ts';
import type { HoldChange } from './hold-dialog.tsx';
import { t } from './messages.ts';
import { FIRST_PERCENT } from './release-dialog.tsx';
import classes from './releases.module.css';
import { isSuspended, isSuspendedAlone, type Choice } from './shares.ts';

export type Change = HoldChange | { kind: 'release'; choice: Choice };

interface VersionRowProps {
  releases: ProcessReleases;
  row: ProcessVersion;
  /** Absent for those who only look. */
  open?: (change: Change) => void;
}

function VersionMenu({ releases, row: { version, running, percent }, open }: Required<VersionRowProps>): ReactNode {
  const { processId, release, latestVersion } = releases;
  const main = release?.version ?? latestVersion;
  const canary = { version, percent: release?.canary?.percent ?? FIRST_PERCENT };
  const hold = isSuspendedAlone(releases, version) ? 'resume' : 'suspend';
  const migration = { process: processId, from: String(version), to: main === version ? undefined : String(main) };
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={t('actionsOf', { version })}>
          <Ellipsis size={16} aria-hidden />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {percent < 100 && (
          <Menu.Item onClick={() => open({ kind: 'release', choice: { version } })}>{t('takeAll')}</Menu.Item>
        )}
        {version !== main && (
          <Menu.Item onClick={() => open({ kind: 'release', choice: { version: main, canary } })}>
            {t('takeShare')}
          </Menu.Item>
        )}
        {running > 0 && latestVersion > 1 && (
          <Menu.Item renderRoot={(props) => <Link {...props} to="/cockpit/migrate" search={migration} />}>
            {t('migrate')}
          </Menu.Item>
        )}
        <Menu.Item onClick={() => open({ kind: hold, version })}>{t(`${hold}.open`)}</Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

export function VersionRow({ releases, row, open }: VersionRowProps): ReactNode {
  const { version, versionTag, percent, running, parked } = row;
  const suspended = isSuspended(releases, version);
  const isStopped = releases.startsStopped !== null;
  const ofVersion = filterOf`workflowType = ${releases.processId} AND version = ${version} AND status = 'running'`;
  const figure = (label: 'runningOn' | 'parkedOn', count: number, filter: string): ReactNode =>
    count > 0 ? (
      <Link className={tableClasses.link} aria-label={t(label, { count, version })} {...instancesLink(filter)}>
        {formatNumber(count)}
      </Link>
    ) : (
      <span className={tableClasses.quiet}>{formatNumber(0)}</span>
    );
  return (
    <tr>
      <th scope="row">
        <Group gap={6}>
          <span className={tableClasses.name}>
            {t(versionTag ? 'tagged' : 'numbered', { version, tag: versionTag })}
          </span>
          {version === releases.latestVersion && <Badge color="gray">{t('latest')}</Badge>}
          {version === releases.release?.canary?.version && <Badge>{t('canary')}</Badge>}
          {suspended && <Badge color="yellow">{t('suspended')}</Badge>}
          {!suspended && running > 0 && (percent === 0 || isStopped) && <Badge color="gray">{t('draining')}</Badge>}
        </Group>
      </th>
      <td data-label={t('newStarts')} className={percent === 0 ? tableClasses.quiet : undefined}>
        {t(percent > 0 && (suspended || isStopped) ? 'percentOnHold' : 'percent', { share: percent / 100 })}
      </td>
      <td data-label={t('running')}>{figure('runningOn', running, ofVersion)}</td>
      <td data-label={t('parked')}>{figure('parkedOn', parked, allOf(ofVersion, 'parked = true'))}</td>
      <td data-label={t('deployed')} className={tableClasses.quiet}>
        <RelativeTime time={row.deployedAt} /> {t('by', { who: row.deployedBy })}
      </td>
      {open && (
        <td className={classes.menu}>
          <div className={tableClasses.actions}>
            <VersionMenu releases={releases} row={row} open={open} />
          </div>
        </td>
      )}
    </tr>
  );
}
