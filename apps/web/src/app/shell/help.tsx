import { Group, Modal, Stack, Switch, Text, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import { useCharacterKeys } from '../../shared/keyboard/dispatch.ts';
import { Keys } from '../../shared/keyboard/keys.tsx';
import { actions } from '../../shared/keyboard/registry.ts';
import { useStore } from '../../shared/store.ts';
import { t } from '../messages.ts';
import { groupActions } from './grouped-actions.ts';

export default function Help({ close }: { close: () => void }): ReactNode {
  const [hasCharacterKeys, setCharacterKeys] = useCharacterKeys();
  const groups = groupActions(useStore(actions).filter(({ keys }) => keys));
  return (
    <Modal opened onClose={close} title={t('help')} returnFocus={false}>
      <Stack gap="lg">
        {groups.map(([heading, shortcuts]) => (
          <Stack key={heading} gap={6}>
            <Title order={3} size="h4" c="dimmed">
              {heading}
            </Title>
            {shortcuts.map(({ label, keys = '' }, index) => (
              <Group key={index} justify="space-between" wrap="nowrap">
                <Text size="sm">{label}</Text>
                <Keys keys={keys} />
              </Group>
            ))}
          </Stack>
        ))}
        <Switch
          label={t('characterKeys')}
          checked={hasCharacterKeys}
          onChange={({ currentTarget }) => setCharacterKeys(currentTarget.checked)}
        />
      </Stack>
    </Modal>
  );
}
