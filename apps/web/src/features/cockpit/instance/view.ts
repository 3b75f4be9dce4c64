import type { InstanceDetail } from '@millrace/api';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { createContext, use } from 'react';
import { useNames, type NameOf } from '../diagram/index.ts';

export const TABS = ['waits', 'why', 'variables', 'effects', 'related'] as const;
export type Tab = (typeof TABS)[number];

export const SHOWS = ['main', 'problems', 'people', 'all'] as const;

/** What the address says is being looked at. */
export interface View {
  /** Absent for the present. */
  event?: number;
  element?: string;
  tab?: Tab;
  /** The one whose history is shown. */
  variable?: string;
  show?: (typeof SHOWS)[number];
}

export const InstanceContext = createContext<InstanceDetail | undefined>(undefined);

export function useInstance(): InstanceDetail {
  const instance = use(InstanceContext);
  if (!instance) throw new Error('This component belongs inside the page of an instance.');
  return instance;
}

/** An element is called as it was in the version that the instance was on at the time. */
export const useNamesAt = (version: number): NameOf => useNames({ processId: useInstance().workflowType, version });

/** Whatever makes no sense in the address is taken as not said. */
export function useView(): View {
  const { event, element, tab, variable, show } = useSearch({ from: '/cockpit/instances/$key' });
  const { events } = useInstance();
  return {
    event: event !== undefined && event <= events ? event : undefined,
    element,
    variable,
    tab: TABS.find((one) => one === tab),
    show: SHOWS.find((one) => one === show),
  };
}

/** Changes some of the view. */
export function useGo(): (change: View) => void {
  const navigate = useNavigate({ from: '/cockpit/instances/$key' });
  return (change) => void navigate({ search: (search) => ({ ...search, ...change }), resetScroll: false });
}
