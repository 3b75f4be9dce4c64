import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Send } from 'lucide-react';
import { rootRoute, type NavEntry } from '../../shared/routing.ts';
import { t } from './messages.ts';

const requestsRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/requests',
  staticData: { roles: ['requester'] },
  component: lazyRouteComponent(() => import('./requests-page.tsx'), 'RequestsPage'),
});

export const routes = [requestsRoute] as const;

export const nav: NavEntry[] = [
  { to: '/requests', label: () => t('title'), icon: Send, roles: ['requester'], homeOf: ['requester'], keys: 'g r' },
];
