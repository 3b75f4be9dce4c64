import type { Variables } from '@millrace/api';
import { useNavigate, useSearch } from '@tanstack/react-router';
import { createContext, use, useCallback, useEffect, useEffectEvent, useSyncExternalStore } from 'react';
import { useStore } from '../../../shared/store.ts';
import type { WorkspaceFile } from './files.ts';
import type { Place } from './place.ts';
import type { Workspace } from './workspace.ts';

export const WorkspaceContext = createContext<Workspace | undefined>(undefined);

/** The same object for as long as the project is open. It does not make the component render again. */
export function useWorkspace(): Workspace {
  const workspace = use(WorkspaceContext);
  if (!workspace) throw new Error('No project is open.');
  return workspace;
}

export const useFiles = (): readonly WorkspaceFile[] => useStore(useWorkspace().files);

export function useFile(id: string | undefined): WorkspaceFile | undefined {
  const { files } = useWorkspace();
  return useSyncExternalStore(files.subscribe, () => files.get().find((file) => file.id === id));
}

/** While the component is shown, `flusher` is awaited by whatever needs the files as they are typed. */
export function useFlush(flusher: () => unknown): void {
  const workspace = useWorkspace();
  const flush = useEffectEvent(flusher);
  useEffect(() => workspace.onFlush(() => flush()), [workspace]);
}

const NO_VARIABLES: Variables = {};

export function useSample(processId: string | undefined): [Variables, (variables: Variables) => void] {
  const { samples, setSample } = useWorkspace();
  const set = useCallback(
    (variables: Variables) => processId && setSample(processId, variables),
    [processId, setSample],
  );
  return [useStore(samples).get(processId ?? '') ?? NO_VARIABLES, set];
}

export type SetPlace = (change: Place, options?: { push: true }) => void;

/** The address's state, and a way to change part of it. Unless pushed, a change is no step for the Back button. */
export function usePlace(): [Place, SetPlace] {
  const navigate = useNavigate();
  const set = useCallback<SetPlace>(
    (change, options) =>
      void navigate({
        to: '.',
        search: (place) => ({ ...place, ...change }),
        replace: !options?.push,
        resetScroll: false,
      }),
    [navigate],
  );
  return [useSearch({ from: '/modeller/$project' }), set];
}
