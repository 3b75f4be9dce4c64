import type { ResponseOf } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useMemo, useState } from 'react';
import { api } from './api.ts';
import { useWorkspace } from './context.ts';
import type { WorkspaceFile } from './files.ts';
import { outlineOf, type Definition } from './outline.ts';

export interface KnownName {
  id: string;
  name?: string;
  /** The project's file that defines it. */
  fileId?: string;
  /** It is deployed, or has an account, or a worker has asked for it. */
  isOnServer: boolean;
}

/** Those of the project come first. */
export type KnownNames = Record<'jobTypes' | 'groups' | 'users' | 'forms' | 'decisions' | 'processes', KnownName[]>;

type Local = Omit<KnownName, 'isOnServer'>;

export const KNOWN_NAMES_KEY = ['modeller', 'known-names'];

/** A large diagram is not read again at every key. */
const SETTLE_MS = 500;

function merge(local: Local[], remote: (string | { id: string; name: string | null })[] = []): KnownName[] {
  const names = new Map<string, KnownName>();
  for (const one of local) if (!names.has(one.id)) names.set(one.id, { ...one, isOnServer: false });
  for (const one of remote) {
    const { id, name } = typeof one === 'string' ? { id: one, name: null } : one;
    names.set(id, { id, name: name ?? undefined, ...names.get(id), isOnServer: true });
  }
  return [...names.values()];
}

function knownNames(files: readonly WorkspaceFile[], server: ResponseOf<'getKnownNames'> | undefined): KnownNames {
  const used = (list: 'jobTypes' | 'groups'): Local[] =>
    files.flatMap((file) => outlineOf(file)[list].map((id) => ({ id })));
  const defined = (wanted: Definition['kind']): Local[] =>
    files.flatMap((file) =>
      outlineOf(file).definitions.flatMap(({ kind, id, name }) =>
        kind === wanted ? { id, name, fileId: file.id } : [],
      ),
    );
  return {
    jobTypes: merge(used('jobTypes'), server?.jobTypes),
    groups: merge(used('groups'), server?.groups),
    users: merge([], server?.users),
    forms: merge(defined('form'), server?.forms),
    decisions: merge(defined('decision'), server?.decisions),
    processes: merge(defined('process'), server?.processes),
  };
}

/** The files, once typing has paused. A file that comes or goes shows at once. */
function useSettledFiles(): readonly WorkspaceFile[] {
  const { files } = useWorkspace();
  const [settled, setSettled] = useState(files.get);
  useEffect(() => {
    let timer: ReturnType<typeof setTimeout> | undefined;
    let count = files.get().length;
    const settleLater = (): void => {
      clearTimeout(timer);
      timer = setTimeout(() => setSettled(files.get()), SETTLE_MS);
    };
    const unsubscribe = files.subscribe(() => {
      if (files.get().length === count) settleLater();
      else setSettled(files.get());
      count = files.get().length;
    });
    addEventListener('keydown', settleLater, true);
    return () => {
      clearTimeout(timer);
      removeEventListener('keydown', settleLater, true);
      unsubscribe();
    };
  }, [files]);
  return settled;
}

/** What a diagram can refer to, in the project and on the server. */
export function useKnownNames(): KnownNames {
  const files = useSettledFiles();
  const { data } = useQuery({ queryKey: KNOWN_NAMES_KEY, queryFn: () => api('getKnownNames'), staleTime: 30_000 });
  return useMemo(() => knownNames(files, data), [files, data]);
}
