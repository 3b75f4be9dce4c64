import type { SavedView } from '@millrace/api';
import { useNavigate, useSearch } from '@tanstack/react-router';

export type Selection = Omit<SavedView, 'name'>;

/** What the address asks for, and the way to change some of it. */
export function useSelection(): [Selection, (change: Partial<Selection>) => void] {
  const navigate = useNavigate();
  const search = useSearch({ from: '/cockpit/instances' });
  const selection: Selection = { filter: search.filter ?? '', order: search.order === 'oldest' ? 'oldest' : 'newest' };
  const select = (change: Partial<Selection>): void => {
    const { filter, order } = { ...selection, ...change };
    const wanted = { filter: filter.trim() || undefined, order: order === 'oldest' ? order : undefined };
    void navigate({ to: '/cockpit/instances', search: wanted });
  };
  return [selection, select];
}
