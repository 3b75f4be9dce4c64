import { Text } from '@mantine/core';
import type { User } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { Fragment, type ReactNode } from 'react';
import { AbsenceForm, Section, SessionList } from '../../shared/accounts/index.ts';
import { queryClient } from '../../shared/api/query-client.ts';
import { formatList } from '../../shared/i18n/format.ts';
import { hasRole, INBOX_ROLES, roleName, useSession } from '../../shared/session/session.ts';
import { Page } from '../../shared/ui/page.tsx';
import { Loaded } from '../../shared/ui/states.tsx';
import { api, PROFILE } from './api.ts';
import { MailForm } from './mail-form.tsx';
import { t } from './messages.ts';
import { PasswordForm } from './password-form.tsx';
import classes from './profile.module.css';

function Facts({ user }: { user: User }): ReactNode {
  const { groups, standsInFor } = useSession();
  const facts = [
    [t('name'), user.name],
    [t('username'), user.username],
    [t('email'), user.email],
    [t('roles'), formatList(user.roles.map(roleName))],
    [t('groups'), formatList(groups)],
    ...(standsInFor.length > 0 ? [[t('standsInFor'), formatList(standsInFor.map(({ name }) => name))]] : []),
  ];
  return (
    <dl className={classes.facts}>
      {facts.map(([label, value]) => (
        <Fragment key={label}>
          <dt>{label}</dt>
          <dd>{value || t('none')}</dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Profile({ user }: { user: User }): ReactNode {
  const { needsPassword, username } = useSession();
  const sessions = useQuery({ queryKey: [...PROFILE, 'sessions'], queryFn: () => api('listOwnSessions') });
  // The key keeps what was typed when the section moves.
  const password = (
    <Section
      key="password"
      title={t(needsPassword ? 'choosePassword' : 'password')}
      hint={needsPassword ? t('choosePasswordHint', { username }) : t('passwordHint')}
    >
      {user.isPersona ? <Text size="sm">{t('personaPassword')}</Text> : <PasswordForm />}
    </Section>
  );
  return (
    <>
      {needsPassword && password}
      <Section title={t('account')} hint={t('accountHint')}>
        <Facts user={user} />
      </Section>
      {hasRole(user, ...INBOX_ROLES) && (
        <>
          <Section title={t('absence')} hint={t('absenceHint')}>
            <AbsenceForm
              user={user}
              save={(body) => api('setOwnAbsence', { body })}
              end={() => api('endOwnAbsence')}
              onChanged={(changed) => queryClient.setQueryData(PROFILE, changed)}
            />
          </Section>
          <Section title={t('mail')} hint={t('mailHint')}>
            <MailForm hasAddress={user.email !== null} />
          </Section>
        </>
      )}
      {!needsPassword && password}
      <Section title={t('sessions')} hint={t('sessionsHint')}>
        <SessionList sessions={sessions} end={(id) => api('endOwnSessions', { body: { id } })} />
      </Section>
    </>
  );
}

export function ProfilePage(): ReactNode {
  const profile = useQuery({ queryKey: PROFILE, queryFn: () => api('getProfile') });
  return (
    <Page title={t('title')}>
      <Loaded query={profile}>{(user) => <Profile user={user} />}</Loaded>
    </Page>
  );
}
