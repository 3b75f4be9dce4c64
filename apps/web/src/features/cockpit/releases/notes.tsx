import type { Signature, Workflow } from '@millrace/api';
import { Button } from '@mantine/core';
import { Link } from '@tanstack/react-router';
import { CirclePause, Hourglass, OctagonMinus, type LucideIcon } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useMayMend } from '../frame/rights.ts';
import { useReleases } from './api.ts';
import { HoldDialog, type HoldChange } from './hold-dialog.tsx';
import { t } from './messages.ts';
import classes from './releases.module.css';
import { Signed } from './signed.tsx';

interface NoteProps {
  icon: LucideIcon;
  title: string;
  hint?: string;
  signature?: Signature;
  children: ReactNode;
}

export const Note = ({ icon: Icon, title, hint, signature, children }: NoteProps): ReactNode => (
  <div role="note" aria-label={title} className={classes.note}>
    <Icon size={16} aria-hidden />
    <p>
      <strong>{title}</strong> {signature && <Signed {...signature} />}
      {hint && <br />}
      {hint}
    </p>
    {children}
  </div>
);

/** For the top of a process's page: whatever holds it, if anything does. */
export function HoldNotes({ processId }: { processId: string }): ReactNode {
  const { data: releases } = useReleases(processId);
  const mayMend = useMayMend();
  const [change, setChange] = useState<HoldChange>();
  if (!releases) return null;
  const { suspensions, startsStopped, heldStarts } = releases;
  const button = (opened: HoldChange): ReactNode =>
    mayMend && (
      <Button size="xs" variant="default" onClick={() => setChange(opened)}>
        {t(`${opened.kind}.open`)}
      </Button>
    );
  return (
    <>
      {suspensions.map(({ version, ...signature }) => (
        <Note
          key={version ?? 'all'}
          icon={CirclePause}
          title={t(version ? 'versionSuspended' : 'processSuspended', { version })}
          signature={signature}
        >
          {button({ kind: 'resume', version: version ?? undefined })}
        </Note>
      ))}
      {startsStopped && (
        <Note icon={OctagonMinus} title={t('startsStopped')} signature={startsStopped}>
          {button({ kind: 'allow' })}
        </Note>
      )}
      {heldStarts > 0 && (startsStopped || suspensions.length > 0) && (
        <Note icon={Hourglass} title={t('heldStarts', { count: heldStarts })}>
          {button({ kind: 'discard' })}
        </Note>
      )}
      {change && <HoldDialog releases={releases} change={change} close={() => setChange(undefined)} />}
    </>
  );
}

export function SuspendedNote({ instance }: { instance: Pick<Workflow, 'workflowType' | 'suspended'> }): ReactNode {
  if (!instance.suspended) return null;
  const { version, ...signature } = instance.suspended;
  const title = t(version ? 'instanceSuspendedVersion' : 'instanceSuspended', { version });
  return (
    <Note icon={CirclePause} title={title} hint={t('instanceHeld')} signature={signature}>
      <Button
        size="xs"
        variant="default"
        renderRoot={(props) => (
          <Link {...props} to="/cockpit/processes/$process" params={{ process: instance.workflowType }} />
        )}
      >
        {t('openProcess')}
      </Button>
    </Note>
  );
}
