import { Badge, Button, Group } from '@mantine/core';
import type { AlertDelivery, AlertRule } from '@millrace/api';
import { useInfiniteQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { Empty, Loaded } from '../../../shared/ui/states.tsx';
import { Table, tableClasses as classes } from '../../../shared/ui/table.tsx';
import { ALERTS, api } from './api.ts';
import { t } from './messages.ts';
import { Part } from './part.tsx';

const PAGE_SIZE = 25;
const COLOURS = { pending: 'blue', retrying: 'yellow', delivered: 'green', failed: 'red', canceled: 'gray' } as const;

function DeliveryRow({ delivery }: { delivery: AlertDelivery }): ReactNode {
  const { type, ruleName, alerts, attempts, lastResult } = delivery;
  const status = delivery.status === 'pending' && attempts > 0 ? 'retrying' : delivery.status;
  return (
    <tr>
      <th scope="row">
        <div className={classes.name}>{t(type, { name: ruleName })}</div>
        <div className={classes.quiet}>{alerts[0]?.text}</div>
        {alerts.length > 1 && <div className={classes.quiet}>{t('andMore', { count: alerts.length - 1 })}</div>}
      </th>
      <td data-label={t('recipient')}>{delivery.recipient}</td>
      <td>
        <Group gap={8}>
          <Badge color={COLOURS[status]}>{t(status)}</Badge>
          {attempts > 1 && <span className={classes.quiet}>{t('attempts', { count: attempts })}</span>}
        </Group>
        {status !== 'delivered' && <div className={classes.quiet}>{lastResult}</div>}
      </td>
      <td className={classes.quiet}>
        <RelativeTime time={delivery.createdAt} />
      </td>
    </tr>
  );
}

/** Of one rule, or of all. */
export function Deliveries({ rule, isHiddenIfEmpty }: { rule?: AlertRule; isHiddenIfEmpty: boolean }): ReactNode {
  const query = useInfiniteQuery({
    queryKey: [...ALERTS, 'deliveries', rule?.id],
    queryFn: ({ pageParam: cursor, signal }) =>
      api('searchAlertDeliveries', { body: { ruleId: rule?.id, limit: PAGE_SIZE, cursor }, signal }),
    initialPageParam: null as string | null,
    getNextPageParam: ({ next }) => next,
    select: ({ pages }) => pages.flatMap(({ items }) => items),
  });
  if (isHiddenIfEmpty && !query.data?.length) return null;
  const columns = [
    { title: t('message') },
    { title: t('recipient'), width: '20%' },
    { title: t('result'), width: '24%' },
    { title: t('created'), width: '11rem' },
  ];
  const showAll = rule && (
    <Link to="/cockpit/alerts" className={classes.link}>
      {t('allDeliveries')}
    </Link>
  );
  return (
    <Part title={rule ? t('deliveriesOf', { name: rule.name }) : t('deliveries')} beside={showAll}>
      <Loaded query={query} compact>
        {(deliveries) =>
          deliveries.length === 0 ? (
            <Empty compact title={t('noDeliveries')} />
          ) : (
            <Table label={t('deliveries')} columns={columns} hasKeys={false}>
              {deliveries.map((delivery) => (
                <DeliveryRow key={delivery.id} delivery={delivery} />
              ))}
            </Table>
          )
        }
      </Loaded>
      {query.hasNextPage && (
        <div className={classes.bar}>
          <Button
            variant="default"
            size="xs"
            loading={query.isFetchingNextPage}
            onClick={() => void query.fetchNextPage()}
          >
            {t('moreDeliveries')}
          </Button>
        </div>
      )}
    </Part>
  );
}
