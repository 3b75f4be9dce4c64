import type { Role } from '@millrace/api';
import { createRoute, lazyRouteComponent, redirect } from '@tanstack/react-router';
import { Settings } from 'lucide-react';
import { defineMessages } from '../../shared/i18n/catalogue.ts';
import { rootRoute, type NavEntry } from '../../shared/routing.ts';
import { ALL_ROLES } from './roles.ts';

// The rest of the catalogue loads with the pages.
const t = defineMessages('admin', { title: 'Admin' });

export interface UserFilter {
  q?: string;
  role?: Role;
  group?: string;
}

/** The router reads `q=42` as a number. */
const textOf = (value: unknown): string | undefined =>
  (typeof value === 'string' || typeof value === 'number' ? String(value).slice(0, 100) : '') || undefined;

const base = { getParentRoute: () => rootRoute, staticData: { roles: ['admin'] } } as const;

export const routes = [
  createRoute({
    ...base,
    path: '/admin',
    beforeLoad: () => {
      throw redirect({ to: '/admin/users', replace: true });
    },
  }),
  createRoute({
    ...base,
    path: '/admin/users',
    validateSearch: ({ q, role, group }: Record<string, unknown>): UserFilter => ({
      q: textOf(q),
      role: ALL_ROLES.find((known) => known === role),
      group: textOf(group),
    }),
    component: lazyRouteComponent(() => import('./users/users-page.tsx'), 'UsersPage'),
  }),
  createRoute({
    ...base,
    path: '/admin/new-user',
    component: lazyRouteComponent(() => import('./users/new-user-page.tsx'), 'NewUserPage'),
  }),
  createRoute({
    ...base,
    path: '/admin/users/$username',
    component: lazyRouteComponent(() => import('./users/user-page.tsx'), 'UserPage'),
  }),
  createRoute({
    ...base,
    path: '/admin/groups',
    component: lazyRouteComponent(() => import('./groups/groups-page.tsx'), 'GroupsPage'),
  }),
  createRoute({
    ...base,
    path: '/admin/roles',
    component: lazyRouteComponent(() => import('./roles-page.tsx'), 'RolesPage'),
  }),
  createRoute({
    ...base,
    path: '/admin/keys',
    component: lazyRouteComponent(() => import('./keys/keys-page.tsx'), 'KeysPage'),
  }),
] as const;

export const nav: NavEntry[] = [
  { to: '/admin', label: () => t('title'), icon: Settings, roles: ['admin'], keys: 'g a' },
];
