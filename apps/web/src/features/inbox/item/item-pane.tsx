import { Button } from '@mantine/core';
import type { InboxItem, Operation, ParkedDetail, TaskDetail } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import { isProblem } from '../../../shared/api/problem.ts';
import { useLive } from '../../../shared/live.ts';
import { currentSession, hasRole } from '../../../shared/session/session.ts';
import { Empty, Failed, Loading } from '../../../shared/ui/states.tsx';
import { api } from '../api.ts';
import { ITEMS, refreshItem } from '../cache.ts';
import { t } from '../messages.ts';
import { OperationView } from '../operation/operation-view.tsx';
import { ParkedView } from '../parked/parked-view.tsx';
import { TaskView } from '../task/task-view.tsx';
import { TopBar, type Onward } from './layout.tsx';

type Kind = InboxItem['kind'] | undefined;

/** A key in a link does not say which kind it is of. */
async function readItem(id: string, kind: Kind, signal: AbortSignal): Promise<TaskDetail | ParkedDetail | Operation> {
  const [, operationId] = /^operation-(\d+)$/.exec(id) ?? [];
  if (operationId) return api('getOperation', { id: operationId, signal });
  if (kind === 'parked') return api('getParked', { id, signal });
  try {
    return await api('getTask', { id, signal });
  } catch (error) {
    const mayBeParked = kind === undefined && hasRole(currentSession(), 'approver', 'operator');
    if (mayBeParked && isProblem(error) && error.status === 404) return api('getParked', { id, signal });
    throw error;
  }
}

export function ItemPane({ itemKey, kind, onward }: { itemKey: string; kind: Kind; onward: Onward }): ReactNode {
  const { data, error, refetch } = useQuery({
    queryKey: [...ITEMS, itemKey],
    queryFn: ({ signal }) => readItem(itemKey, kind, signal),
    gcTime: 0,
  });
  useLive((keys) => {
    if (keys.length === 0 || keys.includes(itemKey)) refreshItem();
  });
  // The server does not tell what is mended from what is someone else's.
  const isLost = isProblem(error) && [400, 403, 404, 409].includes(error.status);

  if (data) {
    if ('proposedBy' in data) return <OperationView itemKey={itemKey} operation={data} onward={onward} />;
    if ('choices' in data)
      return <ParkedView parked={data} lost={isLost ? t('mendedMeanwhile') : undefined} onward={onward} />;
    return <TaskView task={data} lost={isLost ? t('noLongerYours') : undefined} onward={onward} />;
  }
  const goOn = (
    <Button variant="default" size="xs" onClick={onward.skip}>
      {t(onward.hasNext ? 'openNext' : 'backToList')}
    </Button>
  );
  return (
    <>
      <TopBar />
      {!error && <Loading />}
      {isLost && <Empty icon={SearchX} title={t('notFound')} hint={t('notFoundHint')} action={goOn} />}
      {error && !isLost && <Failed error={error} retry={refetch} />}
    </>
  );
}
