import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Inbox } from 'lucide-react';
import { rootRoute, type NavEntry } from '../../shared/routing.ts';
import { INBOX_ROLES } from '../../shared/session/session.ts';
import { t } from './messages.ts';
import { readInboxSearch } from './selection.ts';
import { WaitingCount } from './waiting-count.tsx';

const inboxRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/inbox',
  staticData: { roles: INBOX_ROLES },
  validateSearch: readInboxSearch,
  component: lazyRouteComponent(() => import('./inbox-page.tsx'), 'InboxPage'),
});

/** The inbox shows the item itself, beside its list. */
const itemRoute = createRoute({ getParentRoute: () => inboxRoute, path: '$key' });

export const routes = [inboxRoute.addChildren([itemRoute])] as const;

export const nav: NavEntry[] = [
  {
    to: '/inbox',
    label: () => t('title'),
    icon: Inbox,
    roles: INBOX_ROLES,
    homeOf: ['approver', 'operator'],
    keys: 'g i',
    Badge: WaitingCount,
  },
];
