import { ActionIcon } from '@mantine/core';
import { Copy } from 'lucide-react';
import type { ReactNode } from 'react';
import { t } from '../messages.ts';
import { toast } from './toast.tsx';
import classes from './ui.module.css';

export async function copyText(text: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    toast.done(t('copied'));
  } catch {
    toast.failed(t('copyFailed'));
  }
}

/** A key, id or link, with a button that copies it. `what` names it for that button: "the task's key". */
export function Copyable({ value, what }: { value: string; what: string }): ReactNode {
  const label = t('copy', { what });
  return (
    <span className={classes.copyable}>
      <code>{value}</code>
      <ActionIcon
        variant="subtle"
        color="gray"
        size={24}
        aria-label={label}
        title={label}
        onClick={() => void copyText(value)}
      >
        <Copy size={13} aria-hidden />
      </ActionIcon>
    </span>
  );
}
