import { Button, Group } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { t } from './messages.ts';

export const PAGE_SIZE = 50;

/** One page at a time: a live list reads again all that it has loaded. */
export function usePager(): { cursor: string | undefined; buttons: (next: string | null) => ReactNode } {
  const [cursors, setCursors] = useState<string[]>([]);
  const buttons = (next: string | null): ReactNode =>
    (next !== null || cursors.length > 0) && (
      <Group justify="center" gap={8} p="sm" flex="none">
        <Button
          variant="default"
          size="xs"
          disabled={cursors.length === 0}
          onClick={() => setCursors(cursors.slice(0, -1))}
        >
          {t('previousPage')}
        </Button>
        <Button
          variant="default"
          size="xs"
          disabled={next === null}
          onClick={() => next !== null && next !== cursors.at(-1) && setCursors([...cursors, next])}
        >
          {t('nextPage')}
        </Button>
      </Group>
    );
  return { cursor: cursors.at(-1), buttons };
}
