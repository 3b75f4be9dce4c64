import type { Period } from '@millrace/api';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { periodOf } from '../figures/period.tsx';
import { VIEWS, type View } from './heat.ts';

const ROUTE = '/cockpit/processes/$process';

interface Place {
  period: Period;
  /** Absent: all of them. */
  version?: number;
  show: View;
  element?: string;
}

/** What the address says to show, and a way to change that. */
export function usePlace(): [Place, (change: Partial<Place>) => void] {
  const navigate = useNavigate({ from: ROUTE });
  const { period, version, show, element } = useSearch({ from: ROUTE });
  return [
    { period: periodOf(period), version, show: VIEWS.find((view) => view === show) ?? 'now', element },
    (change) =>
      void navigate({
        search: (search) => ({ ...search, ...change }),
        replace: 'element' in change,
        resetScroll: false,
      }),
  ];
}
