import type { Session } from '@millrace/api';
import * as admin from '../features/admin/index.ts';
import * as cockpit from '../features/cockpit/index.ts';
import * as inbox from '../features/inbox/index.ts';
import * as modeller from '../features/modeller/index.ts';
import * as profile from '../features/profile/index.ts';
import * as requests from '../features/requests/index.ts';
import type { NavEntry } from '../shared/routing.ts';
import { hasRole } from '../shared/session/session.ts';

export const featureRoutes = [
  ...inbox.routes,
  ...modeller.routes,
  ...cockpit.routes,
  ...requests.routes,
  ...admin.routes,
  ...profile.routes,
] as const;

const NAV: NavEntry[] = [...inbox.nav, ...modeller.nav, ...cockpit.nav, ...requests.nav, ...admin.nav, ...profile.nav];

export const navFor = (session: Session): NavEntry[] => NAV.filter(({ roles }) => !roles || hasRole(session, ...roles));

export const homeFor = (session: Session): NavEntry | undefined =>
  NAV.find(({ homeOf }) => homeOf && hasRole(session, ...homeOf));
