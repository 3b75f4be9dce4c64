import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Settings } from 'lucide-react';
import { rootRoute, type NavEntry } from '../../shared/routing.ts';
import { t } from './messages.ts';

const adminRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/admin',
  staticData: { roles: ['admin'] },
  component: lazyRouteComponent(() => import('./admin-page.tsx'), 'AdminPage'),
});

export const routes = [adminRoute] as const;

export const nav: NavEntry[] = [
  { to: '/admin', label: () => t('title'), icon: Settings, roles: ['admin'], keys: 'g a' },
];
