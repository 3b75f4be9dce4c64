import { ActionIcon } from '@mantine/core';
import type { ProcessReleases } from '@millrace/api';
import { Link } from '@tanstack/react-router';
import { ArrowLeft, GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { useLiveReleases } from '../releases/api.ts';
import { allOf, filterOf } from '../search/link.ts';
import { useAddress } from './api.ts';
import { Choices } from './choices.tsx';
import { readMapping } from './mapping.ts';
import { t } from './messages.ts';
import { ProcessList } from './process-list.tsx';
import { chooseVersions } from './versions.ts';
import { Workbench } from './workbench.tsx';

function Versions({ releases }: { releases: ProcessReleases }): ReactNode {
  const [address] = useAddress();
  const { processId, latestVersion } = releases;
  if (latestVersion === 1) return <Empty icon={GitCompareArrows} title={t('oneVersion')} hint={t('oneVersionHint')} />;
  const { from, to } = chooseVersions(releases, address);
  const running = filterOf`workflowType = ${processId} AND version = ${from} AND status = 'running'`;
  const migration = { processId, from, to, mapping: readMapping(address.map), filter: allOf(running, address.filter) };
  return (
    <>
      <Choices releases={releases} from={from} to={to} />
      {from === to ? (
        <Empty icon={GitCompareArrows} title={t('sameVersion')} hint={t('sameVersionHint')} />
      ) : (
        <Workbench key={`${from} ${to}`} migration={migration} />
      )}
    </>
  );
}

function OfProcess({ processId }: { processId: string }): ReactNode {
  const releases = useLiveReleases(processId);
  const back = (
    <ActionIcon
      variant="subtle"
      color="gray"
      aria-label={t('back')}
      renderRoot={(props) => <Link {...props} to="/cockpit/processes/$process" params={{ process: processId }} />}
    >
      <ArrowLeft size={16} aria-hidden />
    </ActionIcon>
  );
  return (
    <CockpitFrame tab="overview" title={t('titleOf', { name: releases.data?.name ?? processId })} leading={back}>
      <Loaded query={releases} compact>
        {(loaded) => <Versions releases={loaded} />}
      </Loaded>
    </CockpitFrame>
  );
}

export function MigrationPage(): ReactNode {
  const [{ process }] = useAddress();
  if (process !== undefined) return <OfProcess key={process} processId={process} />;
  return (
    <CockpitFrame tab="overview" title={t('title')}>
      <ProcessList />
    </CockpitFrame>
  );
}
