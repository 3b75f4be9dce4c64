import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { Workflow } from 'lucide-react';
import type { ReactNode } from 'react';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { api, FIGURES } from '../figures/api.ts';
import { Charts } from '../figures/charts.tsx';
import { periodOf, PeriodPicker } from '../figures/period.tsx';
import { Tiles } from '../figures/readings.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { useCockpitLive } from '../frame/live.ts';
import { t } from './messages.ts';
import { ProcessTable } from './process-table.tsx';

export function OverviewPage(): ReactNode {
  const navigate = useNavigate();
  const search = useSearch({ from: '/cockpit' });
  const period = periodOf(search.period);
  const query = useQuery({
    queryKey: [...FIGURES, 'overview', period],
    queryFn: ({ signal }) => api('getOverview', { query: { period }, signal }),
    placeholderData: keepPreviousData,
  });
  useCockpitLive(FIGURES);
  const picker = (
    <PeriodPicker
      value={period}
      onChange={(chosen) => void navigate({ to: '/cockpit', search: { ...search, period: chosen } })}
    />
  );
  return (
    <CockpitFrame tab="overview" actions={picker}>
      <Loaded query={query}>
        {(overview) =>
          overview.processes.length === 0 ? (
            <Empty icon={Workflow} title={t('none')} hint={t('noneHint')} />
          ) : (
            <>
              <Tiles
                figures={overview.figures}
                at={overview.at}
                hasTarget={overview.processes.some(({ targetMs }) => targetMs !== null)}
              />
              <ProcessTable overview={overview} />
              <Charts report={overview} />
            </>
          )
        }
      </Loaded>
    </CockpitFrame>
  );
}
