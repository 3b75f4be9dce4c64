import type { InboxSelection, InboxView } from '@millrace/api';
import { useNavigate, useParams, useSearch } from '@tanstack/react-router';
import { hasRole, useSession } from '../../shared/session/session.ts';
import { selectionOf, VIEWS } from './selection.ts';

/** Where one is in the inbox. All of it is in the address. */
export interface Place {
  selection: InboxSelection;
  openKey: string | undefined;
  /** Without a key, it closes what is open. */
  open: (key: string | undefined, options?: { replace: boolean }) => void;
  select: (selection: InboxSelection, options?: { replace: boolean }) => void;
}

export function usePlace(): Place {
  const selection = selectionOf(useSearch({ from: '/inbox' }));
  const { key: openKey } = useParams({ strict: false });
  const navigate = useNavigate();
  const go = (key: string | undefined, search: InboxSelection, replace = false): void =>
    void (key === undefined
      ? navigate({ to: '/inbox', search, replace })
      : navigate({ to: '/inbox/$key', params: { key }, search, replace }));
  return {
    selection,
    openKey,
    open: (key, options) => go(key, selection, options?.replace),
    select: (next, options) => go(openKey, selectionOf(next), options?.replace),
  };
}

export function useViews(): InboxView[] {
  const session = useSession();
  return VIEWS.filter((view) => {
    if (view === 'all' || view === 'operations') return hasRole(session, 'operator');
    return view !== 'parked' || hasRole(session, 'approver', 'operator');
  });
}
