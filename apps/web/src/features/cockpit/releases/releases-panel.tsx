import type { ProcessReleases } from '@millrace/api';
import { Button, Group } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { Section } from '../../../shared/ui/section.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { Table } from '../../../shared/ui/table.tsx';
import { useMayMend } from '../frame/rights.ts';
import { useLiveReleases } from './api.ts';
import { HoldDialog } from './hold-dialog.tsx';
import { t } from './messages.ts';
import { ReleaseDialog } from './release-dialog.tsx';
import classes from './releases.module.css';
import { choiceOf, isSuspendedAlone } from './shares.ts';
import { Signed } from './signed.tsx';
import { VersionRow, type Change } from './version-row.tsx';

/** The newest are shown even with nothing running, since a rollback goes to one of them. */
const ALWAYS_SHOWN = 4;

type Open = (change: Change) => void;

function Buttons({ releases, open }: { releases: ProcessReleases; open: Open }): ReactNode {
  const holds = [
    releases.startsStopped ? 'allow' : 'stop',
    isSuspendedAlone(releases, null) ? 'resume' : 'suspend',
  ] as const;
  return (
    <Group gap={6}>
      <Button size="xs" variant="default" onClick={() => open({ kind: 'release', choice: choiceOf(releases) })}>
        {t('openRelease')}
      </Button>
      {holds.map((kind, place) => (
        // Keyed by place, so that it keeps the focus when it turns into its opposite.
        <Button key={place} size="xs" variant="default" onClick={() => open({ kind })}>
          {t(`${kind}.open`)}
        </Button>
      ))}
    </Group>
  );
}

function Policy({ release }: Pick<ProcessReleases, 'release'>): ReactNode {
  if (!release) return t('followsLatest');
  const { version, canary, ...signature } = release;
  return (
    <>
      {canary
        ? t('shared', { version, canary: canary.version, share: canary.percent / 100 })
        : t('pinned', { version })}{' '}
      <Signed {...signature} />
    </>
  );
}

function Versions({ releases, open }: { releases: ProcessReleases; open?: Open }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const shown = releases.versions.filter(
    ({ version, running, percent }, place) =>
      isWhole || place < ALWAYS_SHOWN || running > 0 || percent > 0 || isSuspendedAlone(releases, version),
  );
  const idle = releases.versions.length - shown.length;
  const columns = [
    { title: t('version'), width: '30%' },
    { title: t('newStarts') },
    { title: t('running') },
    { title: t('parked') },
    { title: t('deployed'), width: '26%' },
    ...(open ? [{ width: '4rem' }] : []),
  ];
  return (
    <>
      <p className={classes.aside}>
        <Policy release={releases.release} />
      </p>
      <Table label={t('title')} columns={columns}>
        {shown.map((row) => (
          <VersionRow key={row.version} releases={releases} row={row} open={open} />
        ))}
      </Table>
      {idle > 0 && (
        <p className={classes.aside}>
          <Button size="xs" variant="default" onClick={() => setWhole(true)}>
            {t('showIdle', { count: idle })}
          </Button>
        </p>
      )}
    </>
  );
}

/** A process's versions, with what runs on each and which takes new starts. It needs no side padding. */
export function ReleasesPanel({ processId }: { processId: string }): ReactNode {
  const query = useLiveReleases(processId);
  const [change, setChange] = useState<Change>();
  const open = useMayMend() ? setChange : undefined;
  const close = (): void => setChange(undefined);
  return (
    <div className={classes.panel}>
      <Section title={t('title')} actions={open && query.data && <Buttons releases={query.data} open={open} />}>
        <Loaded query={query} compact>
          {(releases) => (
            <>
              <Versions releases={releases} open={open} />
              {change?.kind === 'release' && (
                <ReleaseDialog releases={releases} initial={change.choice} close={close} />
              )}
              {change && change.kind !== 'release' && <HoldDialog releases={releases} change={change} close={close} />}
            </>
          )}
        </Loaded>
      </Section>
    </div>
  );
}
