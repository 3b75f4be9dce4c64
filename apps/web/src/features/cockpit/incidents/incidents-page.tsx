import { Button } from '@mantine/core';
import type { IncidentGroup } from '@millrace/api';
import { useInfiniteQuery } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import { CircleCheck } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { defineApi } from '../../../shared/api/client.ts';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { Table, tableClasses as classes } from '../../../shared/ui/table.tsx';
import { BulkDialog } from '../bulk/bulk-dialog.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { useCockpitLive } from '../frame/live.ts';
import { COCKPIT } from '../frame/query-key.ts';
import { useMayMend } from '../frame/rights.ts';
import { GroupRow } from './group-row.tsx';
import { t } from './messages.ts';
import { steadyOrder } from './steady-order.ts';

const api = defineApi({ searchIncidentGroups: 'POST /incident-groups:search' });

const PAGE_SIZE = 50;

function GroupTable({ groups, retry }: { groups: IncidentGroup[]; retry?: (group: IncidentGroup) => void }): ReactNode {
  const byCause = new Map(groups.map((group) => [group.cause, group]));
  const [shown, setShown] = useState<string[]>([]);
  const order = steadyOrder(shown, [...byCause.keys()]);
  if (String(order) !== String(shown)) setShown(order);
  const columns = [
    { title: t('cause') },
    { title: t('parked'), width: '9.5rem' },
    { title: t('owner'), width: '11%' },
    { title: t('first'), width: '11%' },
    { title: t('latest'), width: '11%' },
    ...(retry ? [{ width: '7.5rem' }] : []),
  ];
  return (
    <Table label={t('groups')} columns={columns}>
      {order.map((cause) => {
        const group = byCause.get(cause);
        return group && <GroupRow key={cause} group={group} retry={retry && (() => retry(group))} />;
      })}
    </Table>
  );
}

function NothingParked({ process }: { process: string | undefined }): ReactNode {
  const action = (
    <Button component={Link} to={process ? '/cockpit/incidents' : '/cockpit/alerts'} variant="default" size="xs">
      {t(process ? 'allProcesses' : 'setUpAlerts')}
    </Button>
  );
  return (
    <Empty
      icon={CircleCheck}
      title={t(process ? 'noneOf' : 'none', { process })}
      hint={t('noneHint')}
      action={action}
    />
  );
}

export function IncidentsPage(): ReactNode {
  const process = useSearch({ from: '/cockpit/incidents' }).process || undefined;
  const mayMend = useMayMend();
  const [retrying, setRetrying] = useState<IncidentGroup>();
  const queryKey = [COCKPIT, 'incident-groups', process];
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam: cursor, signal }) =>
      api('searchIncidentGroups', { body: { workflowType: process, limit: PAGE_SIZE, cursor }, signal }),
    initialPageParam: null as string | null,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
  });
  useCockpitLive(queryKey, { process });
  return (
    <CockpitFrame tab="incidents">
      <Loaded query={query}>
        {(groups) =>
          groups[0] === undefined ? (
            <NothingParked process={process} />
          ) : (
            <>
              <div className={classes.bar} style={{ alignItems: 'baseline' }}>
                {process ? t('onlyProcess', { process: groups[0].processName }) : t('intro')}
                {process && (
                  <Link to="/cockpit/incidents" className={classes.link}>
                    {t('allProcesses')}
                  </Link>
                )}
              </div>
              <GroupTable key={process} groups={groups} retry={mayMend ? setRetrying : undefined} />
              {query.hasNextPage && (
                <div className={classes.bar}>
                  <Button
                    variant="default"
                    size="xs"
                    loading={query.isFetchingNextPage}
                    onClick={() => void query.fetchNextPage()}
                  >
                    {t('more')}
                  </Button>
                </div>
              )}
            </>
          )
        }
      </Loaded>
      {retrying && (
        <BulkDialog
          filter={retrying.filter}
          action={{ type: 'resolve', action: 'retry', elementId: retrying.elementId, cause: retrying.cause }}
          close={() => setRetrying(undefined)}
        />
      )}
    </CockpitFrame>
  );
}
