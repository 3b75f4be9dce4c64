import { useCallback, useState, useSyncExternalStore, type RefCallback } from 'react';
import { useWorkspace } from '../workspace/index.ts';
import { Session, type Editor, type SessionState } from './session.ts';

const NOT_LOADED: SessionState = { loads: 0 };

/** Sets up an editor on a file, in the element that gets `ref`. `editor` is there once it shows the file. */
export function useSession<Kind extends Editor>(
  Create: new (container: HTMLElement) => Kind,
  fileId: string,
): SessionState & { ref: RefCallback<HTMLElement>; editor: Kind | undefined } {
  const workspace = useWorkspace();
  const [session, setSession] = useState<Session<Kind>>();
  const ref = useCallback(
    (container: HTMLElement) => {
      const made = new Session(new Create(container), workspace, fileId);
      setSession(made);
      return () => made.close();
    },
    [Create, workspace, fileId],
  );
  const subscribe = useCallback((listener: () => void) => session?.state.subscribe(listener) ?? (() => {}), [session]);
  const state = useSyncExternalStore(subscribe, () => session?.state.get() ?? NOT_LOADED);
  return { ...state, ref, editor: state.loads > 0 ? session?.editor : undefined };
}
