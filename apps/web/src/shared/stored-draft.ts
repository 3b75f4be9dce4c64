import { useCallback, useMemo, useState } from 'react';
import { draftKey, readDraft, writeDraft } from './session/draft-storage.ts';
import { useSession } from './session/session.ts';

/** State that survives a reload, kept in this browser until this person signs out. The third result forgets it. */
export function useStoredDraft<Value>(name: string, initial: Value): [Value, (value: Value) => void, () => void] {
  const key = draftKey(useSession(), name);
  const stored = useMemo(() => readDraft<Value>(key), [key]);
  const [latest, setLatest] = useState<{ key: string; value: Value | undefined }>();
  const set = useCallback(
    (value: Value | undefined) => {
      writeDraft(key, value);
      setLatest({ key, value });
    },
    [key],
  );
  const clear = useCallback(() => set(undefined), [set]);
  return [(latest?.key === key ? latest.value : stored) ?? initial, set, clear];
}
