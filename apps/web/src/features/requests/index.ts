import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Send } from 'lucide-react';
import { rootRoute, type NavEntry } from '../../shared/routing.ts';
import { t } from './messages.ts';

const roles = ['requester'] as const;

const listRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/requests',
  staticData: { roles },
  validateSearch: ({ show }): { show?: 'open' | 'closed' } => ({
    show: show === 'open' || show === 'closed' ? show : undefined,
  }),
  component: lazyRouteComponent(() => import('./list/requests-page.tsx'), 'RequestsPage'),
});

const newRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/requests/new/$type',
  staticData: { roles },
  component: lazyRouteComponent(() => import('./new/new-request-page.tsx'), 'NewRequestPage'),
});

const requestRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/requests/$key',
  staticData: { roles },
  component: lazyRouteComponent(() => import('./request/request-page.tsx'), 'RequestPage'),
});

export const routes = [listRoute, newRoute, requestRoute] as const;

export const nav: NavEntry[] = [
  { to: '/requests', label: () => t('title'), icon: Send, roles, homeOf: roles, keys: 'g r' },
];
