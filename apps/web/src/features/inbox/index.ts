import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Inbox } from 'lucide-react';
import { rootRoute, type NavEntry } from '../../shared/routing.ts';
import { INBOX_ROLES } from '../../shared/session/session.ts';
import { t } from './messages.ts';

const inboxRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/inbox',
  staticData: { roles: INBOX_ROLES },
  component: lazyRouteComponent(() => import('./inbox-page.tsx'), 'InboxPage'),
});

export const routes = [inboxRoute] as const;

export const nav: NavEntry[] = [
  {
    to: '/inbox',
    label: () => t('title'),
    icon: Inbox,
    roles: INBOX_ROLES,
    homeOf: ['approver', 'operator', 'analyst'],
    keys: 'g i',
  },
];
