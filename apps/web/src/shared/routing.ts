import type { Role } from '@millrace/api';
import { createRootRoute } from '@tanstack/react-router';
import type { LucideIcon } from 'lucide-react';
import type { ComponentType } from 'react';

declare module '@tanstack/react-router' {
  interface StaticDataRouteOption {
    /** Who may open it, besides administrators. Anyone else is told so. Absent: everyone. */
    roles?: readonly Role[];
    /** The sidebar shrinks to its icons. */
    needsRoom?: true;
  }
}

/** The parent of every feature's routes. The app gives it the shell. */
export const rootRoute = createRootRoute();

/** A place in the sidebar and the command palette. */
export interface NavEntry {
  to: string;
  label: () => string;
  icon: LucideIcon;
  /** Who sees it, besides administrators. Absent: everyone. */
  roles?: readonly Role[];
  /** Whose start page it is. The first such entry wins. */
  homeOf?: readonly Role[];
  /** Such as `g i`. */
  keys?: string;
  /** In the person's own menu, rather than the sidebar. */
  inUserMenu?: true;
  /** Shown after the label: a count, say. */
  Badge?: ComponentType;
}

/** A value of the address's query. The router reads `q=42` as a number. */
export const searchText = (value: unknown): string | undefined =>
  (typeof value === 'string' && value !== '') || typeof value === 'number' ? String(value) : undefined;
