import { Navigate } from '@tanstack/react-router';
import { Compass } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatList } from '../shared/i18n/format.ts';
import { roleName, useSession } from '../shared/session/session.ts';
import { Page } from '../shared/ui/page.tsx';
import { Empty } from '../shared/ui/states.tsx';
import { homeFor } from './features.ts';
import { t } from './messages.ts';

export function Landing(): ReactNode {
  const session = useSession();
  const home = homeFor(session);
  if (home) return <Navigate to={home.to} replace />;
  const hint = t('noScreenHint', { count: session.roles.length, roles: formatList(session.roles.map(roleName)) });
  return (
    <Page title={t('welcome', { name: session.name })}>
      <Empty icon={Compass} title={t('noScreen')} hint={hint} />
    </Page>
  );
}

/** The form is shown in place of whichever page was asked for, so whoever gets here has signed in, often by a link. */
export function AfterSignIn(): ReactNode {
  const { needsPassword, personas } = useSession();
  const isDemo = personas.length > 0;
  return <Navigate to={needsPassword && !isDemo ? '/profile' : '/'} replace />;
}
