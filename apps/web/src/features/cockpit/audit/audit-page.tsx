import { Button, Group } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import { Download, ScrollText, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { endOf, startOf } from '../../../shared/accounts/days.ts';
import { defineApi } from '../../../shared/api/client.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { Table } from '../../../shared/ui/table.tsx';
import { CockpitFrame } from '../frame/cockpit-frame.tsx';
import { COCKPIT } from '../frame/query-key.ts';
import { AuditFilters } from './audit-filters.tsx';
import { AuditRow } from './audit-row.tsx';
import { t } from './messages.ts';

const api = defineApi({ searchAudit: 'POST /audit:search', exportAudit: 'GET /audit:export' });

const isDay = (text = ''): boolean => /^[1-9]\d{3}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));

function NoEntries({ isFiltered }: { isFiltered: boolean }): ReactNode {
  if (!isFiltered) return <Empty icon={ScrollText} title={t('none')} hint={t('noneHint')} />;
  const clear = (
    <Button component={Link} to="/cockpit/audit" variant="default" size="xs">
      {t('clearFilters')}
    </Button>
  );
  return <Empty icon={SearchX} title={t('noMatch')} hint={t('noMatchHint')} action={clear} />;
}

export function AuditPage(): ReactNode {
  const { by, action, subject, from = '', until = '', text: typed } = useSearch({ from: '/cockpit/audit' });
  const [text] = useDebouncedValue(typed, 150);
  const days = { from: isDay(from) ? startOf(from) : undefined, until: isDay(until) ? endOf(until) : undefined };
  const selection = { by, action, subject, text, ...days };
  const entries = useInfiniteQuery({
    queryKey: [COCKPIT, 'audit', selection],
    queryFn: ({ pageParam: cursor }) => api('searchAudit', { body: { ...selection, cursor } }),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: ({ next }) => next,
    placeholderData: keepPreviousData,
  });
  const columns = [
    { title: t('what'), width: '42%' },
    { title: t('why') },
    { title: t('who'), width: '13rem' },
    { title: t('when'), width: '9rem' },
  ];
  const exporting = (
    <Button
      component="a"
      href={api.url('exportAudit', { query: selection })}
      download
      variant="default"
      size="xs"
      leftSection={<Download size={14} aria-hidden />}
    >
      {t('export')}
    </Button>
  );
  return (
    <CockpitFrame tab="audit" actions={exporting}>
      <AuditFilters />
      <Loaded query={entries}>
        {({ pages }) =>
          pages[0]?.items.length ? (
            <Table label={t('title')} columns={columns}>
              {pages.flatMap(({ items }) => items.map((entry) => <AuditRow key={entry.key} entry={entry} />))}
            </Table>
          ) : (
            <NoEntries isFiltered={Object.values(selection).some(Boolean)} />
          )
        }
      </Loaded>
      {entries.hasNextPage && (
        <Group justify="center" p="sm" flex="none">
          <Refusal reason={entries.isFetchNextPageError && entries.error} />
          <Button variant="default" size="xs" onClick={() => void entries.fetchNextPage({ cancelRefetch: false })}>
            {t('showMore')}
          </Button>
        </Group>
      )}
    </CockpitFrame>
  );
}
