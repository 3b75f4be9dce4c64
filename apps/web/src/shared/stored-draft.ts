import { useCallback, useMemo, useState } from 'react';
import { useSession } from './session/session.ts';

function read<Value>(key: string): Value | undefined {
  try {
    return (JSON.parse(localStorage.getItem(key) ?? 'null') as Value | null) ?? undefined;
  } catch {
    return undefined;
  }
}

function write(key: string, value: unknown): void {
  try {
    if (value === undefined || value === '') localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
  } catch {
    // The storage is full or switched off. The value still lasts as long as the page.
  }
}

/** State that survives a reload, kept in this browser for this person. The third result forgets it. */
export function useStoredDraft<Value>(name: string, initial: Value): [Value, (value: Value) => void, () => void] {
  const { namespace, username } = useSession();
  const key = `millrace:${namespace}:${username}:draft:${name}`;
  const stored = useMemo(() => read<Value>(key), [key]);
  const [latest, setLatest] = useState<{ key: string; value: Value | undefined }>();
  const set = useCallback(
    (value: Value | undefined) => {
      write(key, value);
      setLatest({ key, value });
    },
    [key],
  );
  const clear = useCallback(() => set(undefined), [set]);
  return [(latest?.key === key ? latest.value : stored) ?? initial, set, clear];
}
