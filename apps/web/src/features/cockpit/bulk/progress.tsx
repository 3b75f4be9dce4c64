import { Badge, type MantineColor } from '@mantine/core';
import type { Operation, OperationStatus } from '@millrace/api';
import type { CSSProperties, ReactNode } from 'react';
import classes from './bulk.module.css';
import { t } from './messages.ts';

const COLOURS: Record<OperationStatus, MantineColor> = {
  proposed: 'yellow',
  running: 'blue',
  paused: 'yellow',
  completed: 'green',
  stopped: 'gray',
  rejected: 'gray',
  withdrawn: 'gray',
};

export const StatusBadge = ({ status }: Pick<Operation, 'status'>): ReactNode => (
  <Badge color={COLOURS[status]}>{t(`status.${status}`)}</Badge>
);

export const hasStarted = ({ status }: Operation): boolean =>
  status !== 'proposed' && status !== 'rejected' && status !== 'withdrawn';

export function Progress({ operation: { counts, total } }: { operation: Operation }): ReactNode {
  const { done, pending } = counts;
  const others = total - done - pending;
  const words = t(others > 0 ? 'doneOfBut' : 'doneOf', { done, total, others });
  return (
    <div className={classes.progress}>
      <progress
        aria-label={t('progress')}
        aria-valuetext={words}
        max={total}
        value={total - pending}
        style={{ '--done': `${(100 * done) / Math.max(1, total - pending)}%` } as CSSProperties}
      />
      <span>{words}</span>
    </div>
  );
}
