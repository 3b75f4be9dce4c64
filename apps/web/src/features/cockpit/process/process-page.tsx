import { Button, Group, NativeSelect } from '@mantine/core';
import type { ProcessFigures } from '@millrace/api';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { Empty, Loaded, NotFound } from '../../../shared/ui/states.tsx';
import { api, FIGURES } from '../figures/api.ts';
import { Charts } from '../figures/charts.tsx';
import { PeriodPicker } from '../figures/period.tsx';
import { Tiles } from '../figures/readings.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { useCockpitLive } from '../frame/live.ts';
import { HoldNotes, ReleasesPanel } from '../releases/index.ts';
import { t } from './messages.ts';
import { usePlace } from './place.ts';
import { ProcessMap } from './process-map.tsx';
import { Steps } from './steps.tsx';

function Pickers({ latestVersion }: Pick<ProcessFigures, 'latestVersion'>): ReactNode {
  const [{ period, version }, go] = usePlace();
  const versions = Array.from({ length: latestVersion }, (_, index) => latestVersion - index);
  return (
    <Group gap={8} wrap="nowrap">
      <NativeSelect
        size="xs"
        aria-label={t('version')}
        data={[
          { value: '', label: t('allVersions') },
          ...versions.map((one) => ({ value: String(one), label: t('oneVersion', { version: one }) })),
        ]}
        value={String(version ?? '')}
        onChange={({ target }) => go({ version: Number(target.value) || undefined })}
      />
      <PeriodPicker value={period} onChange={(chosen) => go({ period: chosen })} />
    </Group>
  );
}

function NoSuchVersion(): ReactNode {
  const [{ version }, go] = usePlace();
  const action = (
    <Button variant="default" size="xs" onClick={() => go({ version: undefined })}>
      {t('showAll')}
    </Button>
  );
  return <Empty icon={SearchX} title={t('noVersion', { version })} action={action} />;
}

function Process({ id }: { id: string }): ReactNode {
  const [{ period, version }] = usePlace();
  const query = useQuery({
    queryKey: [...FIGURES, 'process', id, version, period],
    queryFn: ({ signal }) => api('getProcessFigures', { id, query: { period, version }, signal }),
    placeholderData: keepPreviousData,
  });
  useCockpitLive(FIGURES, { process: id });
  const { data, error } = query;
  const isUnknown = !data && isProblem(error) && [400, 404].includes(error.status);
  if (isUnknown && version === undefined) return <NotFound />;
  return (
    <CockpitFrame
      tab="overview"
      title={data?.name ?? id}
      actions={data && <Pickers latestVersion={data.latestVersion} />}
    >
      {isUnknown ? (
        <NoSuchVersion />
      ) : (
        <Loaded query={query}>
          {(process) => (
            <>
              <HoldNotes processId={id} />
              <Tiles
                figures={process.figures}
                at={process.at}
                targetMs={process.targetMs}
                hasTarget={process.targetMs !== null}
              />
              <ProcessMap process={process} />
              <Charts report={process} />
              <ReleasesPanel processId={id} />
              <Steps elements={process.elements} />
            </>
          )}
        </Loaded>
      )}
    </CockpitFrame>
  );
}

export function ProcessPage(): ReactNode {
  const { process } = useParams({ from: '/cockpit/processes/$process' });
  // The key keeps one process's figures from standing in while another's load.
  return <Process key={process} id={process} />;
}
