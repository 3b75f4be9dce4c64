import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { UserRound } from 'lucide-react';
import { rootRoute, type NavEntry } from '../../shared/routing.ts';
import { t } from './messages.ts';

const profileRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/profile',
  component: lazyRouteComponent(() => import('./profile-page.tsx'), 'ProfilePage'),
});

export const routes = [profileRoute] as const;

export const nav: NavEntry[] = [
  { to: '/profile', label: () => t('title'), icon: UserRound, inUserMenu: true, keys: 'g p' },
];
