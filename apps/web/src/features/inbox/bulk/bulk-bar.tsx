import { Button, Group, Text } from '@mantine/core';
import type { InboxItem } from '@millrace/api';
import { useState, type ReactNode } from 'react';
import { useCommands } from '../../../shared/keyboard/registry.ts';
import { t } from '../messages.ts';
import { BulkDialog } from './bulk-dialog.tsx';
import classes from './bulk.module.css';
import { commonAnswers, type Ticks } from './ticks.ts';

export function BulkBar({ ticks }: { ticks: Ticks }): ReactNode {
  const [asked, ask] = useState<{ answer: string; items: InboxItem[] }>();
  const { items } = ticks;
  const answers = commonAnswers(items);
  useCommands(
    answers.map((answer) => ({
      group: t('title'),
      label: t('decideTicked', { answer, count: items.length }),
      run: () => ask({ answer, items }),
    })),
  );
  return (
    <>
      {items.length > 0 && (
        <div className={classes.bar} role="group" aria-label={t('decideTogether')}>
          <Group gap={4}>
            <Text size="sm" fw={600} flex={1} aria-live="polite">
              {t('ticked', { count: items.length })}
            </Text>
            {!ticks.hasAll && (
              <Button variant="subtle" size="compact-sm" onClick={ticks.tickAll}>
                {t('tickAll')}
              </Button>
            )}
            <Button variant="subtle" size="compact-sm" onClick={ticks.clear}>
              {t('clearTicks')}
            </Button>
          </Group>
          <Group gap="xs">
            {answers.map((answer) => (
              <Button key={answer} variant="default" flex="1 1 auto" onClick={() => ask({ answer, items })}>
                {t('answerAndAsk', { answer })}
              </Button>
            ))}
            {answers.length === 0 && <Text size="sm">{t('noCommonAnswer')}</Text>}
          </Group>
        </div>
      )}
      {asked && <BulkDialog {...asked} onDecided={ticks.clear} close={() => ask(undefined)} />}
    </>
  );
}
