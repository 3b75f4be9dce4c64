import { useEffect, useRef } from 'react';
import { strikeOff } from '../cache.ts';
import type { Onward } from './layout.tsx';

/** For when an answer comes. By then the list may have changed, or the person may have gone elsewhere by themselves. */
export function useFinish(key: string, onward: Onward): () => void {
  const latest = useRef<Onward>(undefined);
  useEffect(() => {
    latest.current = onward;
    return () => (latest.current = undefined);
  });
  return () => (latest.current ? latest.current.finish() : strikeOff([key]));
}

export function useIsShown(): () => boolean {
  const isShown = useRef(false);
  useEffect(() => {
    isShown.current = true;
    return () => void (isShown.current = false);
  }, []);
  return () => isShown.current;
}
