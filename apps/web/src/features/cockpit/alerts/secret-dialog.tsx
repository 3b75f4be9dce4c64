import { Button, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Copyable } from '../../../shared/ui/copyable.tsx';
import { Dialog } from '../../../shared/ui/dialog.tsx';
import classes from './alerts.module.css';
import { t } from './messages.ts';

export function SecretDialog({ secret, close }: { secret: string; close: () => void }): ReactNode {
  return (
    <Dialog title={t('secretTitle')} size="lg" onClose={close}>
      <Stack gap="sm">
        <Text size="sm">{t('secretOnce')}</Text>
        <output className={classes.secret}>
          <Copyable value={secret} what={t('theSecret')} />
        </output>
        <Group justify="flex-end">
          <Button data-autofocus onClick={close}>
            {t('done')}
          </Button>
        </Group>
      </Stack>
    </Dialog>
  );
}
