import type { CockpitChange, InboxChange } from '@millrace/api';
import { useEffect, useEffectEvent } from 'react';
import { defineApi } from './api/client.ts';
import { sessionState } from './session/session-state.ts';
import { refreshSession } from './session/session.ts';
import { Store } from './store.ts';

type Listener = (keys: string[]) => void;
type CockpitListener = (change: CockpitChange) => void;

const FIRST_RETRY_MS = 500;
const LONGEST_RETRY_MS = 10_000;

const api = defineApi({ watchInbox: 'GET /inbox:events' });

export const isConnectionLost = new Store(false);

const listeners = new Set<Listener>();
const cockpitListeners = new Set<CockpitListener>();
let source: EventSource | undefined;
let retry: ReturnType<typeof setTimeout> | undefined;
let failures = 0;

function disconnect(): void {
  clearTimeout(retry);
  source?.close();
  source = retry = undefined;
}

function onChanged({ data }: MessageEvent<string>): void {
  failures = 0;
  isConnectionLost.set(false);
  const { keys } = JSON.parse(data) as InboxChange;
  for (const listener of listeners) listener(keys);
}

function onCockpit({ data }: MessageEvent<string>): void {
  const change = JSON.parse(data) as CockpitChange;
  for (const listener of cockpitListeners) listener(change);
}

function onBroken(): void {
  disconnect();
  // One break may be no more than a proxy's time limit.
  if (failures > 0) isConnectionLost.set(true);
  const delay = Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS);
  retry = setTimeout(reconnect, delay * (0.5 + Math.random() / 2));
  // An EventSource does not tell why it broke.
  refreshSession().catch(() => undefined);
}

/** A hidden tab lets go, since a browser allows only six connections to a server over HTTP/1.1. */
function reconcile(): void {
  const url = api.url('watchInbox', { query: { cockpit: cockpitListeners.size > 0 ? 'true' : undefined } });
  if (source && !source.url.endsWith(url)) disconnect();
  if (listeners.size + cockpitListeners.size === 0 || document.hidden || sessionState.get().status !== 'signedIn') {
    disconnect();
    isConnectionLost.set(false);
  } else if (!source && retry === undefined) {
    source = new EventSource(url);
    source.addEventListener('changed', onChanged);
    source.addEventListener('cockpit', onCockpit);
    source.addEventListener('error', onBroken);
  }
}

export function reconnect(): void {
  disconnect();
  reconcile();
}

sessionState.subscribe(reconcile);
document.addEventListener('visibilitychange', reconcile);
addEventListener('online', reconnect);
addEventListener('offline', reconnect);

function useListener<Change>(all: Set<(change: Change) => void>, onChange: (change: Change) => void): void {
  const notify = useEffectEvent(onChange);
  useEffect(() => {
    const listener = (change: Change): void => notify(change);
    all.add(listener);
    reconcile();
    return () => {
      all.delete(listener);
      // The next screen may be about to listen.
      queueMicrotask(reconcile);
    };
  }, [all]);
}

/**
 * Calls back with the keys of the tasks, parked instances and requests that have changed. No keys mean that anything
 * may have, as after a lost connection. All callers share one connection.
 */
export const useLive = (onChange: Listener): void => useListener(listeners, onChange);

/** The server tells of changes to instances at large only while a screen asks for them with this. */
export const useCockpitChanges = (onChange: CockpitListener): void => useListener(cockpitListeners, onChange);
