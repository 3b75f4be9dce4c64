import { Alert, Button, Group, NativeSelect, Radio, Stack } from '@mantine/core';
import type { MailPreference, MailSettings } from '@millrace/api';
import { useMutation, useQuery } from '@tanstack/react-query';
import { MailX } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActionForm } from '../../shared/accounts/index.ts';
import { queryClient } from '../../shared/api/query-client.ts';
import { language } from '../../shared/i18n/language.ts';
import { useStoredDraft } from '../../shared/stored-draft.ts';
import { Refusal } from '../../shared/ui/refusal.tsx';
import { Loaded } from '../../shared/ui/states.tsx';
import { toast } from '../../shared/ui/toast.tsx';
import { api } from './api.ts';
import { t } from './messages.ts';

const MAIL = ['mail-preference'];
const MODES = ['each', 'digest', 'off'] as const;

function hours(): { value: string; label: string }[] {
  const format = new Intl.DateTimeFormat(language.locale, { timeStyle: 'short', timeZone: 'UTC' });
  return Array.from({ length: 24 }, (_, hour) => ({ value: String(hour), label: format.format(hour * 3_600_000) }));
}

function Fields({ settings, hasAddress }: { settings: MailSettings; hasAddress: boolean }): ReactNode {
  const { serverSendsMail, ...saved } = settings;
  const [choice, setChoice, forget] = useStoredDraft<MailPreference>('mail-preference', saved);
  const saving = useMutation({
    mutationFn: () => api('setMailPreference', { body: choice }),
    onSuccess: (answer) => {
      queryClient.setQueryData(MAIL, answer);
      forget();
      toast.done(t('mailSaved'));
    },
  });
  const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const zones = [...new Set([ownZone, 'UTC', choice.timeZone, ...Intl.supportedValuesOf('timeZone')])];
  return (
    <ActionForm action={saving}>
      {!(serverSendsMail && hasAddress) && (
        <Alert role="note" color="gray" p="xs" icon={<MailX size={16} aria-hidden />}>
          {t(serverSendsMail ? 'noAddress' : 'serverSendsNone')}
        </Alert>
      )}
      <Radio.Group label={t('mailMode')} value={choice.mode} onChange={(mode) => setChoice({ ...choice, mode })}>
        <Stack gap={8} mt={6}>
          {MODES.map((mode) => (
            <Radio key={mode} value={mode} label={t(mode)} />
          ))}
        </Stack>
      </Radio.Group>
      {choice.mode !== 'off' && (
        <Group gap="sm" grow align="flex-start">
          {choice.mode === 'digest' && (
            <NativeSelect
              label={t('digestHour')}
              data={hours()}
              value={String(choice.digestHour)}
              onChange={({ currentTarget }) => setChoice({ ...choice, digestHour: Number(currentTarget.value) })}
            />
          )}
          <NativeSelect
            label={t('timeZone')}
            description={t('timeZoneHint')}
            inputWrapperOrder={['label', 'input', 'description']}
            data={zones.map((value) => ({ value, label: value.replaceAll('_', ' ') }))}
            value={choice.timeZone}
            onChange={({ currentTarget }) => setChoice({ ...choice, timeZone: currentTarget.value })}
          />
        </Group>
      )}
      <Refusal reason={saving.error} />
      <Group>
        <Button type="submit" variant="default">
          {t('saveMail')}
        </Button>
      </Group>
    </ActionForm>
  );
}

export function MailForm({ hasAddress }: { hasAddress: boolean }): ReactNode {
  const settings = useQuery({ queryKey: MAIL, queryFn: () => api('getMailPreference') });
  return (
    <Loaded query={settings} compact>
      {(data) => <Fields settings={data} hasAddress={hasAddress} />}
    </Loaded>
  );
}
