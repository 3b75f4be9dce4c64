import { Stack } from '@mantine/core';
import { Link, useSearch } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Page } from '../../../shared/ui/page.tsx';
import { Section } from '../../../shared/ui/section.tsx';
import { t } from '../messages.ts';
import classes from './list.module.css';
import { RequestList } from './request-list.tsx';
import { RequestTypes } from './request-types.tsx';

const FILTERS = [undefined, 'open', 'closed'] as const;

export function RequestsPage(): ReactNode {
  const { show } = useSearch({ from: '/requests' });
  const filters = (
    <nav className={classes.filters} aria-label={t('filter')}>
      {FILTERS.map((filter) => (
        <Link
          key={filter ?? 'all'}
          to="/requests"
          search={{ show: filter }}
          activeOptions={{ explicitUndefined: true }}
          resetScroll={false}
        >
          {t('filterName', { show: filter })}
        </Link>
      ))}
    </nav>
  );
  return (
    <Page title={t('title')}>
      <Stack gap={32}>
        <Section title={t('start')}>
          <RequestTypes />
        </Section>
        <Section title={t('mine')} actions={filters}>
          <RequestList key={show} show={show ?? 'all'} />
        </Section>
      </Stack>
    </Page>
  );
}
