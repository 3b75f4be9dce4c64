import { Button } from '@mantine/core';
import type { TaskDetail } from '@millrace/api';
import { History, RotateCcw, TriangleAlert, Users } from 'lucide-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { formatDuration } from '../../../shared/i18n/format.ts';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { Differences } from '../item/differences.tsx';
import { Notice } from '../item/layout.tsx';
import { t } from '../messages.ts';
import { evidenceChangesSince } from './changes.ts';
import type { Work } from './use-work.ts';

/** What one should know before deciding. */
export function Notices({ task, work }: { task: TaskDetail; work: Work }): ReactNode {
  const { approval, onBehalfOf, delegatedBy } = task;
  const isDelegate = delegatedBy?.username === onBehalfOf?.username;
  return (
    <>
      <Changes task={task} work={work} />
      {approval?.askedAgain && (
        <Notice icon={RotateCcw} title={t('askedAgain')}>
          {approval.askedAgain === 'expired' && approval.expiresAfterMs !== null
            ? t('askedAgain.expiredAfter', { duration: formatDuration(approval.expiresAfterMs) })
            : t(`askedAgain.${approval.askedAgain}`)}
        </Notice>
      )}
      {onBehalfOf && (
        <Notice icon={Users} title={t(isDelegate ? 'asDelegate' : 'asSubstitute', { name: onBehalfOf.name })}>
          {t('onBehalfHint', { name: onBehalfOf.name })}
        </Notice>
      )}
    </>
  );
}

function Changes({ task, work }: { task: TaskDetail; work: Work }): ReactNode {
  const { isStale, unseen, seen } = work;
  const panel = useRef<HTMLDivElement>(null);
  const acknowledge = (): void => {
    work.acknowledge();
    // The button is about to go.
    panel.current?.focus();
  };
  const reveal = (): void => panel.current?.scrollIntoView({ block: 'nearest' });
  useEffect(() => {
    if (isStale) reveal();
  }, [isStale, task.revision]);
  useCommands([
    { group: t('task'), keys: 'w', label: t('showChanges'), enabled: isStale, run: () => panel.current?.focus() },
  ]);

  const earlier = seen.count > 0 ? seen.changes : evidenceChangesSince(task, 0);
  if (!isStale && earlier.length === 0) return null;
  return (
    <div ref={panel} tabIndex={-1} role="group" aria-label={t('changes')} style={{ outline: 'none' }}>
      {isStale ? (
        <Notice icon={TriangleAlert} tone="warning" title={t('stale')}>
          {unseen.length > 0 ? <Differences differences={unseen} /> : t('staleWithoutChanges')}
          <Button size="xs" variant="default" onClick={acknowledge}>
            {t('acknowledge')}
          </Button>
        </Notice>
      ) : (
        <Notice icon={History} title={t(seen.count > 0 ? 'changedWhileOpen' : 'changedEarlier')}>
          <Differences differences={earlier} />
        </Notice>
      )}
    </div>
  );
}
