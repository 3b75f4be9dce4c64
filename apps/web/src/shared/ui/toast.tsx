import { notifications } from '@mantine/notifications';
import { Check, Info, X, type LucideIcon } from 'lucide-react';
import { messageOf } from '../api/problem.ts';
import { t } from '../messages.ts';

function show(message: string, color: string, Icon: LucideIcon, autoClose: number): void {
  notifications.show({
    message,
    color,
    autoClose,
    icon: <Icon size={13} strokeWidth={3} aria-hidden />,
    withBorder: true,
    closeButtonProps: { 'aria-label': t('close') },
    styles: {
      icon: { width: 20, height: 20, minWidth: 20, marginInlineEnd: 10 },
      description: { color: 'var(--mantine-color-text)', overflowWrap: 'anywhere' },
    },
  });
}

export const toast = {
  done: (message: string): void => show(message, 'green', Check, 4000),
  info: (message: string): void => show(message, 'blue', Info, 8000),
  /** Takes a sentence, or whatever was thrown. */
  failed: (reason: unknown): void => show(typeof reason === 'string' ? reason : messageOf(reason), 'red', X, 12_000),
};
