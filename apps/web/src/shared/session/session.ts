import type { Role, Session } from '@millrace/api';
import { defineApi } from '../api/client.ts';
import { isProblem } from '../api/problem.ts';
import { t } from '../messages.ts';
import { BASE_PATH, NAMESPACE } from '../namespace.ts';
import { useStore } from '../store.ts';
import { forgetDrafts } from './draft-storage.ts';
import { markSignedOut, sessionState } from './session-state.ts';
import { saveWork } from './unsaved-work.ts';

const api = defineApi({
  getSession: 'GET /session',
  signOut: 'POST /session:end',
  switchPersona: 'POST /session:switch',
});

/** Tabs share the cookie, so none may go on showing one person while it acts as another. */
const otherTabs = new BroadcastChannel(`millrace:${NAMESPACE}:session`);
otherTabs.addEventListener('message', () => void refreshSession().catch(() => undefined));

export const INBOX_ROLES: readonly Role[] = ['approver', 'operator', 'analyst', 'requester'];

/** An administrator may do whatever any role may. */
export const hasRole = ({ roles }: Pick<Session, 'roles'>, ...allowed: readonly Role[]): boolean =>
  roles.some((role) => role === 'admin' || allowed.includes(role));

export const roleName = (role: Role): string => t('role', { role });

/** For code outside components. Nothing in the router runs before someone has signed in. */
export function currentSession(): Session {
  const { session } = sessionState.get();
  if (!session) throw new Error('Nobody has signed in yet.');
  return session;
}

export function useSession(): Session {
  useStore(sessionState);
  return currentSession();
}

function adopt(session: Session): void {
  const before = sessionState.get().session;
  // A new page, so that nothing of one person's is shown to the next, or sent in their name.
  if (before && before.username !== session.username) location.assign(`${BASE_PATH}/`);
  else sessionState.set({ status: 'signedIn', session });
}

export function startSession(session: Session): void {
  otherTabs.postMessage('changed');
  adopt(session);
}

/** Call it after changing one's own name, roles or password. */
export async function refreshSession(): Promise<void> {
  try {
    adopt(await api('getSession', { signedOutIsFine: true }));
  } catch (error) {
    if (!isProblem(error) || error.status !== 401) throw error;
    markSignedOut();
  }
}

export async function switchPersona(username: string): Promise<void> {
  startSession(await api('switchPersona', { body: { username } }));
}

export async function signOut(): Promise<void> {
  if (!(await saveWork(currentSession())) && !confirm(t('discardUnsaved'))) return;
  await api('signOut', { signedOutIsFine: true }).catch((error: unknown) => {
    if (!isProblem(error) || error.status !== 401) throw error;
  });
  // The next person at this computer could read them.
  forgetDrafts(currentSession());
  otherTabs.postMessage('changed');
  location.assign(`${BASE_PATH}/`);
}
