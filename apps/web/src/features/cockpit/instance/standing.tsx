import { Badge } from '@mantine/core';
import type { InstanceRun } from '@millrace/api';
import type { ReactNode } from 'react';
import { t } from './messages.ts';

const COLOURS: Record<string, string> = { running: 'blue', parked: 'red', completed: 'green', compensated: 'yellow' };

export function Standing({ run }: { run: Pick<InstanceRun, 'status' | 'outcome' | 'parked'> }): ReactNode {
  const ending = run.status === 'completed' ? run.outcome : undefined;
  const standing = run.parked ? 'parked' : (ending ?? run.status);
  return (
    <Badge color={COLOURS[standing] ?? 'gray'} flex="none">
      {t('standing', { standing })}
    </Badge>
  );
}
