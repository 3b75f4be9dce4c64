import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useLive } from '../../shared/live.ts';
import { refreshCounts } from './cache.ts';
import { formatCount, useCounts } from './counts.ts';

export function WaitingCount(): ReactNode {
  const { data: counts } = useCounts();
  useLive(refreshCounts);
  const total = counts ? counts.mine + counts.groups + counts.parked + counts.operations : 0;
  if (!counts || total === 0) return null;
  return (
    <Text span size="xs" fw={600}>
      {formatCount(total, counts.cap)}
    </Text>
  );
}
