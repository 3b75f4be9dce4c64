import { Button, Menu, Text } from '@mantine/core';
import { ChevronDown, CornerUpLeft } from 'lucide-react';
import type { ReactNode } from 'react';
import { useFiles, useWorkspace, type WorkspaceFile } from '../workspace/index.ts';
import { t } from './messages.ts';
import { usesOf, type Use } from './uses.ts';

/** The way back to the steps that use a form or a decision. */
export function UsedBy({ file }: { file: WorkspaceFile }): ReactNode {
  const { open } = useWorkspace();
  const uses = usesOf(file, useFiles());
  const show = (use: Use): void => void open(use.file.id, { element: use.elementId });
  const [first] = uses;
  if (!first) {
    return (
      <Text size="xs" c="dimmed">
        {t('unused')}
      </Text>
    );
  }
  const look = { variant: 'subtle', size: 'xs', px: 8, maw: 320, leftSection: <CornerUpLeft size={14} aria-hidden /> };
  if (uses.length === 1) {
    return (
      <Button {...look} title={first.file.name} onClick={() => show(first)}>
        {t('usedBy', { step: first.name })}
      </Button>
    );
  }
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <Button {...look} rightSection={<ChevronDown size={14} aria-hidden />}>
          {t('usedByMany', { count: uses.length })}
        </Button>
      </Menu.Target>
      <Menu.Dropdown mah={400} style={{ overflow: 'auto' }}>
        {uses.map((use) => (
          <Menu.Item key={`${use.file.id} ${use.elementId}`} onClick={() => show(use)}>
            {t('stepIn', { step: use.name, file: use.file.name })}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
