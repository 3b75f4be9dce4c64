import { ActionIcon, Menu, VisuallyHidden } from '@mantine/core';
import { Check, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../messages.ts';
import classes from './list.module.css';

interface ToolMenuProps {
  label: string;
  icon: LucideIcon;
  children: ReactNode;
}

export function ToolMenu({ label, icon: Icon, children }: ToolMenuProps): ReactNode {
  return (
    <Menu position="bottom-end" width={250} withinPortal={false}>
      <Menu.Target>
        <ActionIcon variant="default" size={30} aria-label={label} title={label}>
          <Icon size={15} aria-hidden />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown className={classes.menu}>{children}</Menu.Dropdown>
    </Menu>
  );
}

export function OptionItem({ label, isOn, onClick }: { label: string; isOn: boolean; onClick: () => void }): ReactNode {
  return (
    <Menu.Item onClick={onClick} rightSection={isOn && <Check size={14} aria-hidden />}>
      {label}
      {isOn && <VisuallyHidden> {t('isOn')}</VisuallyHidden>}
    </Menu.Item>
  );
}
