import type { QueryKey } from '@tanstack/react-query';
import { useEffect, useEffectEvent, useRef } from 'react';
import { refresh } from '../../../shared/api/query-client.ts';
import { useCockpitChanges } from '../../../shared/live.ts';
import { Pacer } from './pacer.ts';

/** Targets pass, leases begin and workers poll with no change to tell of. */
const ANYWAY_MS = 15_000;

interface Subject {
  process?: string;
  /** Its `executionId`. */
  instance?: string;
}

const concerns = (changed: string[] | undefined, own: string | undefined): boolean =>
  own === undefined || changed === undefined || changed.includes(own);

/** Reads whatever is under this key again when its subject changes, or with no subject, anything in the namespace. */
export function useCockpitLive(queryKey: QueryKey, { process, instance }: Subject = {}): void {
  const read = useEffectEvent(() => refresh(queryKey));
  const pacer = useRef<Pacer>(undefined);
  useEffect(() => {
    const own = new Pacer(() => read());
    pacer.current = own;
    const timer = setInterval(() => document.hidden || own.ask(), ANYWAY_MS);
    return () => {
      clearInterval(timer);
      own.forget();
    };
  }, []);
  useCockpitChanges(({ processes, instances }) => {
    if (concerns(processes, process) && concerns(instances, instance)) pacer.current?.ask();
  });
}
