import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { Gauge } from 'lucide-react';
import { defineMessages } from '../../shared/i18n/catalogue.ts';
import { rootRoute, searchText, type NavEntry } from '../../shared/routing.ts';

// The rest of the catalogue loads with the pages.
const t = defineMessages('cockpit', { title: 'Cockpit' });

const roles = ['operator', 'analyst', 'viewer'] as const;

const base = { getParentRoute: () => rootRoute, staticData: { roles } } as const;

/** Reads these values of the address's query, each as text. */
const texts =
  <Name extends string>(...names: Name[]) =>
  (search: Record<string, unknown>): { [_ in Name]?: string } =>
    Object.fromEntries(names.map((name) => [name, searchText(search[name])])) as { [_ in Name]?: string };

const instanceTexts = texts('element', 'tab', 'variable', 'show');

const instanceView = (search: Record<string, unknown>): ReturnType<typeof instanceTexts> & { event?: number } => ({
  ...instanceTexts(search),
  event: Number.isInteger(search.event) && Number(search.event) > 0 ? Number(search.event) : undefined,
});

export const routes = [
  createRoute({
    ...base,
    path: '/cockpit',
    validateSearch: texts('period', 'find'),
    component: lazyRouteComponent(() => import('./overview/overview-page.tsx'), 'OverviewPage'),
  }),
  createRoute({
    ...base,
    path: '/cockpit/processes/$process',
    validateSearch: (search): { period?: string; show?: string; element?: string; version?: number } => ({
      ...texts('period', 'show', 'element')(search),
      version: Number(search.version) || undefined,
    }),
    component: lazyRouteComponent(() => import('./process/process-page.tsx'), 'ProcessPage'),
  }),
  createRoute({
    ...base,
    path: '/cockpit/instances',
    validateSearch: texts('filter', 'order'),
    component: lazyRouteComponent(() => import('./search/search-page.tsx'), 'SearchPage'),
  }),
  createRoute({
    ...base,
    path: '/cockpit/instances/$key',
    validateSearch: instanceView,
    component: lazyRouteComponent(() => import('./instance/instance-page.tsx'), 'InstancePage'),
  }),
  createRoute({
    ...base,
    path: '/cockpit/incidents',
    validateSearch: texts('process'),
    component: lazyRouteComponent(() => import('./incidents/incidents-page.tsx'), 'IncidentsPage'),
  }),
  createRoute({
    ...base,
    path: '/cockpit/migrate',
    validateSearch: texts('process', 'from', 'to', 'filter', 'map', 'element'),
    component: lazyRouteComponent(() => import('./migration/migration-page.tsx'), 'MigrationPage'),
  }),
  createRoute({
    ...base,
    path: '/cockpit/operations',
    component: lazyRouteComponent(() => import('./bulk/operations-page.tsx'), 'OperationsPage'),
  }),
  createRoute({
    ...base,
    path: '/cockpit/operations/$id',
    validateSearch: texts('result'),
    component: lazyRouteComponent(() => import('./bulk/operation-page.tsx'), 'OperationPage'),
  }),
  createRoute({
    ...base,
    path: '/cockpit/queues',
    validateSearch: texts('type'),
    component: lazyRouteComponent(() => import('./queues/queues-page.tsx'), 'QueuesPage'),
  }),
  createRoute({
    ...base,
    path: '/cockpit/messages',
    validateSearch: texts('name', 'key', 'message'),
    component: lazyRouteComponent(() => import('./messages/messages-page.tsx'), 'MessagesPage'),
  }),
  createRoute({
    ...base,
    path: '/cockpit/alerts',
    validateSearch: texts('rule'),
    component: lazyRouteComponent(() => import('./alerts/alerts-page.tsx'), 'AlertsPage'),
  }),
  createRoute({
    ...base,
    path: '/cockpit/audit',
    staticData: { roles: ['operator'] },
    validateSearch: texts('text', 'by', 'action', 'subject', 'from', 'until'),
    component: lazyRouteComponent(() => import('./audit/audit-page.tsx'), 'AuditPage'),
  }),
] as const;

export const nav: NavEntry[] = [
  { to: '/cockpit', label: () => t('title'), icon: Gauge, roles, homeOf: ['viewer'], keys: 'g c' },
];
