import { Button, Title } from '@mantine/core';
import type { Operation, OperationItem, OperationResult } from '@millrace/api';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link, useSearch } from '@tanstack/react-router';
import {
  CircleCheck,
  CircleDashed,
  CircleSlash,
  CircleX,
  Download,
  TriangleAlert,
  type LucideIcon,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { Table, tableClasses } from '../../../shared/ui/table.tsx';
import { api, OPERATIONS } from './api.ts';
import classes from './bulk.module.css';
import { t } from './messages.ts';
import { PAGE_SIZE, usePager } from './pager.tsx';

const LOOKS: Record<OperationResult, [LucideIcon, string]> = {
  done: [CircleCheck, '--app-success'],
  skipped: [CircleSlash, '--app-warning'],
  refused: [TriangleAlert, '--app-warning'],
  failed: [CircleX, '--app-danger'],
  pending: [CircleDashed, '--mantine-color-dimmed'],
};
const RESULTS = Object.keys(LOOKS) as OperationResult[];

const wordFor = (result: OperationResult, { endedAt }: Operation): string =>
  t(`result.${result}`, { isOver: endedAt !== null });

function Row({ item, operation }: { item: OperationItem; operation: Operation }): ReactNode {
  const { workflowId, executionId, result, refusal, newExecutionId, at } = item;
  const [Icon, colour] = LOOKS[result];
  return (
    <tr>
      <th scope="row">
        <Link to="/cockpit/instances/$key" params={{ key: executionId }} className={tableClasses.link}>
          {workflowId}
        </Link>
      </th>
      <td>
        <span className={classes.result}>
          <Icon size={14} style={{ color: `var(${colour})` }} aria-hidden />
          {wordFor(result, operation)}
        </span>
      </td>
      <td>
        {refusal?.detail}
        {newExecutionId && (
          <Link to="/cockpit/instances/$key" params={{ key: newExecutionId }} className={tableClasses.link}>
            {t('newRun')}
          </Link>
        )}
      </td>
      <td className={tableClasses.wideOnly}>{at && <RelativeTime time={at} />}</td>
    </tr>
  );
}

function Rows({ operation, result }: { operation: Operation; result: OperationResult | undefined }): ReactNode {
  const { id } = operation;
  const { cursor, buttons } = usePager();
  const query = useQuery({
    queryKey: [...OPERATIONS, id, 'items', result, cursor],
    queryFn: ({ signal }) => api('searchOperationItems', { id, body: { result, cursor, limit: PAGE_SIZE }, signal }),
    placeholderData: keepPreviousData,
  });
  const columns = [
    { title: t('workflow'), width: '28%' },
    { title: t('result'), width: '9rem' },
    { title: t('note') },
    { title: t('when'), width: '9rem' },
  ];
  return (
    <Loaded query={query} compact>
      {({ items, next }) => (
        <>
          {items.length === 0 ? (
            <Empty compact title={t('noResult')} hint={t('noResultHint')} />
          ) : (
            <Table label={t('instances')} columns={columns}>
              {items.map((item) => (
                <Row key={item.position} item={item} operation={operation} />
              ))}
            </Table>
          )}
          {buttons(next)}
        </>
      )}
    </Loaded>
  );
}

/** The frozen list, with each instance's result. */
export function Results({ operation }: { operation: Operation }): ReactNode {
  const { id, counts, total } = operation;
  const search = useSearch({ from: '/cockpit/operations/$id' });
  const result = RESULTS.find((each) => each === search.result);
  const choices = [undefined, ...RESULTS.filter((each) => counts[each] > 0 || each === result)];
  return (
    <section aria-label={t('instances')} className={classes.results}>
      <div className={classes.resultsBar}>
        <Title order={2} size="h3">
          {t('instances')}
        </Title>
        <nav aria-label={t('show')}>
          {choices.map((each) => (
            <Link
              key={each ?? ''}
              to="/cockpit/operations/$id"
              params={{ id }}
              search={{ result: each }}
              activeOptions={{ explicitUndefined: true }}
              resetScroll={false}
            >
              {t('counted', { name: each ? wordFor(each, operation) : t('all'), count: each ? counts[each] : total })}
            </Link>
          ))}
        </nav>
        <Button
          component="a"
          href={api.url('exportOperationItems', { id, query: { result } })}
          download
          variant="default"
          size="xs"
          leftSection={<Download size={14} aria-hidden />}
        >
          {t('export')}
        </Button>
      </div>
      <Rows key={result} operation={operation} result={result} />
    </section>
  );
}
