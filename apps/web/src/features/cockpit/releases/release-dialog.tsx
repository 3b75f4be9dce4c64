import type { ProcessReleases } from '@millrace/api';
import { NativeSelect, Text, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { toast } from '../../../shared/ui/toast.tsx';
import { ActionDialog } from '../frame/action-dialog.tsx';
import { api } from './api.ts';
import { t } from './messages.ts';
import classes from './releases.module.css';
import { choiceOf, isSameChoice, isSuspended, sharesUnder, type Choice } from './shares.ts';

export const FIRST_PERCENT = 10;

function Shares({ releases, choice }: { releases: ProcessReleases; choice: Choice }): ReactNode {
  const shares = sharesUnder(releases, choice);
  const held = shares.filter(
    ({ version, after }) => (after > 0 || version === choice.canary?.version) && isSuspended(releases, version),
  );
  return (
    <>
      <table className={classes.shares} aria-label={t('shares')}>
        <thead>
          <tr>
            <th scope="col">{t('shares')}</th>
            <th scope="col">{t('now')}</th>
            <th scope="col">{t('after')}</th>
          </tr>
        </thead>
        <tbody>
          {shares.map(({ version, before, after }) => (
            <tr key={version}>
              <th scope="row">{t('numbered', { version })}</th>
              <td>{t('percent', { share: before / 100 })}</td>
              <td>{t('percent', { share: after / 100 })}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {held.map(({ version }) => (
        <Text key={version} size="sm" c="var(--app-warning)">
          {t('targetSuspended', { version })}
        </Text>
      ))}
    </>
  );
}

interface ReleaseDialogProps {
  releases: ProcessReleases;
  initial: Choice;
  close: () => void;
}

export function ReleaseDialog({ releases, initial, close }: ReleaseDialogProps): ReactNode {
  const [version, setVersion] = useState(initial.version);
  const [chosenOther, setOther] = useState(initial.canary?.version);
  const [percent, setPercent] = useState(String(initial.canary?.percent ?? FIRST_PERCENT));
  const other = version === 'latest' || chosenOther === version ? undefined : chosenOther;
  const isValid = other === undefined || /^[1-9]\d?$/.test(percent.trim());
  const choice = { version, canary: other === undefined ? undefined : { version: other, percent: Number(percent) } };
  const isUnchanged = isSameChoice(choice, choiceOf(releases));
  const options = releases.versions.map((one) => ({
    value: String(one.version),
    label: t(one.versionTag ? 'tagged' : 'numbered', { version: one.version, tag: one.versionTag }),
  }));
  const submit = async (reason: string): Promise<void> => {
    await api('releaseProcess', { id: releases.processId, body: { ...choice, reason } });
    toast.done(t('released'));
  };
  return (
    <ActionDialog
      title={t('releaseTitle')}
      action={t('release')}
      isReady={isValid && !isUnchanged}
      submit={submit}
      close={close}
    >
      <NativeSelect
        label={t('goTo')}
        data={[{ value: 'latest', label: t('alwaysLatest', { version: releases.latestVersion }) }, ...options]}
        value={String(version)}
        onChange={({ currentTarget: { value } }) => setVersion(value === 'latest' ? value : Number(value))}
      />
      {options.length > 1 && (
        <NativeSelect
          label={t('shareWith')}
          description={version === 'latest' && t('pinFirst')}
          disabled={version === 'latest'}
          data={[{ value: '', label: t('noCanary') }, ...options.filter(({ value }) => value !== String(version))]}
          value={String(other ?? '')}
          onChange={({ currentTarget: { value } }) => setOther(value ? Number(value) : undefined)}
        />
      )}
      {other !== undefined && (
        <TextInput
          label={t('share')}
          description={t('shareHint')}
          inputMode="numeric"
          error={!isValid && t('shareRange')}
          value={percent}
          onChange={({ currentTarget }) => setPercent(currentTarget.value)}
        />
      )}
      {isValid && <Shares releases={releases} choice={choice} />}
      <Text size="sm" c="dimmed">
        {t(isUnchanged ? 'unchanged' : 'runningStay')}
      </Text>
    </ActionDialog>
  );
}
