import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Workflow } from 'lucide-react';
import { rootRoute, searchText, type NavEntry } from '../../shared/routing.ts';
import { t } from './messages.ts';
import { readPlace } from './workspace/place.ts';

const roles = ['analyst'] as const;

const listRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/modeller',
  staticData: { roles },
  validateSearch: ({ show, find }): { show?: 'bin'; find?: string } => ({
    show: show === 'bin' ? show : undefined,
    find: searchText(find),
  }),
  component: lazyRouteComponent(() => import('./projects/projects-page.tsx'), 'ProjectsPage'),
});

const projectRoute = createRoute({
  getParentRoute: () => rootRoute,
  path: '/modeller/$project',
  staticData: { roles, needsRoom: true },
  validateSearch: readPlace,
  component: lazyRouteComponent(() => import('./workspace/page/project-page.tsx'), 'ProjectPage'),
});

/** The project's page shows the file itself. */
const fileRoute = createRoute({ getParentRoute: () => projectRoute, path: '$file' });

export const routes = [listRoute, projectRoute.addChildren([fileRoute])] as const;

export const nav: NavEntry[] = [
  { to: '/modeller', label: () => t('title'), icon: Workflow, roles, homeOf: roles, keys: 'g m' },
];
