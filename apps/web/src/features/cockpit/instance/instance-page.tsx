import { Box, Button, Group } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { BackLink } from '../../../shared/ui/back-link.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { useCockpitLive } from '../frame/live.ts';
import { MendMenu } from '../mending/index.ts';
import { SuspendedNote } from '../releases/index.ts';
import { api, keyOf, useMoment } from './api.ts';
import classes from './instance.module.css';
import { Mendable } from './mend-button.tsx';
import { t } from './messages.ts';
import { Panels } from './panels/panels.tsx';
import { PathDiagram } from './path-diagram.tsx';
import { SetAsideNote } from './set-aside-note.tsx';
import { Slider } from './slider.tsx';
import { Summary } from './summary.tsx';
import { Timeline } from './timeline/timeline.tsx';
import { InstanceContext, useInstance, useView } from './view.ts';

function Story(): ReactNode {
  const [{ executionId }, { event, element }] = [useInstance(), useView()];
  return (
    <Loaded query={useMoment(executionId, { event, elementId: element })}>
      {(moment) => (
        <>
          <div className={classes.stage}>
            <PathDiagram moment={moment} />
            <Slider moment={moment} />
          </div>
          <div className={classes.columns}>
            <Panels moment={moment} />
            <Timeline />
          </div>
        </>
      )}
    </Loaded>
  );
}

export function InstancePage(): ReactNode {
  const { key } = useParams({ from: '/cockpit/instances/$key' });
  const query = useQuery({
    queryKey: keyOf(key, 'detail'),
    queryFn: ({ signal }) => api('getInstance', { id: key, signal }),
  });
  useCockpitLive(keyOf(key), { instance: key });
  const { data } = query;
  const actions = data && (
    <Group gap={8} wrap="nowrap">
      <Button
        component="a"
        href={api.url('exportHistory', { id: key })}
        download
        variant="default"
        size="xs"
        px={10}
        aria-label={t('export')}
      >
        <Download size={14} aria-hidden />
        <Box component="span" visibleFrom="xs" ml={8}>
          {t('export')}
        </Box>
      </Button>
      <MendMenu key={key} instance={data} />
    </Group>
  );
  return (
    <CockpitFrame
      tab="instances"
      title={data?.title ?? data?.workflowId ?? t('instance')}
      leading={<BackLink to="/cockpit/instances" label={t('back')} />}
      actions={actions}
    >
      <Loaded query={query}>
        {(instance) => (
          <InstanceContext key={key} value={instance}>
            <SetAsideNote />
            <SuspendedNote instance={instance} />
            <Summary />
            <Mendable>
              <Story />
            </Mendable>
          </InstanceContext>
        )}
      </Loaded>
    </CockpitFrame>
  );
}
