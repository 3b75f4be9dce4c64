import type { ProcessReleases } from '@millrace/api';
import { Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { toast } from '../../../shared/ui/toast.tsx';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { api } from './api.ts';
import { t } from './messages.ts';
import { affectedBy } from './shares.ts';

const ROUTES = {
  stop: 'stopStarts',
  allow: 'allowStarts',
  discard: 'discardHeldStarts',
  suspend: 'suspendProcess',
  resume: 'resumeProcess',
} as const;

export interface HoldChange {
  kind: keyof typeof ROUTES;
  /** Of a suspension. Without it, the whole process. */
  version?: number;
}

function countFor(releases: ProcessReleases, { kind, version }: HoldChange): number {
  if (kind === 'suspend' || kind === 'resume') return affectedBy(releases, version ?? null);
  return kind === 'stop' ? releases.versions.reduce((sum, { running }) => sum + running, 0) : releases.heldStarts;
}

interface HoldDialogProps {
  releases: ProcessReleases;
  change: HoldChange;
  close: () => void;
}

/** Begins or ends a stop or a suspension, after saying what and how many it touches. */
export function HoldDialog({ releases, change, close }: HoldDialogProps): ReactNode {
  const { kind, version } = change;
  const process = releases.name ?? releases.processId;
  const submit = async (reason: string): Promise<void> => {
    const body = { version, reason };
    await api(ROUTES[kind], { id: releases.processId, body });
    toast.done(t(`${kind}.done`));
  };
  return (
    <ActionDialog
      title={t(`${kind}.title`, { name: version ? t('versionOf', { version, name: process }) : process })}
      action={t(`${kind}.action`)}
      isDangerous={kind !== 'allow' && kind !== 'resume'}
      submit={submit}
      close={close}
    >
      <Text size="sm" fw={600}>
        {t(`${kind}.count`, { count: countFor(releases, change) })}
      </Text>
      <Text size="sm">{t(`${kind}.effect`)}</Text>
    </ActionDialog>
  );
}
