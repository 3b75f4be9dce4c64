import type { Session } from '@millrace/api';
import { Store } from '../store.ts';

/** `expired` keeps the page, and what was typed into it, under the sign-in form. */
export type SessionState =
  | { status: 'unknown' | 'signedOut'; session?: undefined }
  | { status: 'signedIn' | 'expired'; session: Session };

export const sessionState = new Store<SessionState>({ status: 'unknown' });

export function markSignedOut(): void {
  const { status, session } = sessionState.get();
  if (status !== 'expired') sessionState.set(session ? { status: 'expired', session } : { status: 'signedOut' });
}

export function untilSignedInAgain(): Promise<void> {
  markSignedOut();
  return new Promise((resolve) => {
    const stop = sessionState.subscribe(() => {
      if (sessionState.get().status !== 'signedIn') return;
      stop();
      resolve();
    });
  });
}
