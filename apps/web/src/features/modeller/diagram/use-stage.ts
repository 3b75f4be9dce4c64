import { useCallback, useState, useSyncExternalStore, type RefCallback } from 'react';
import type { Stage, StageState } from './stage.ts';

const NOTHING: StageState = {};

/** Sets up a stage in the element that gets `ref`. `create` must not change. */
export function useStage<Kind extends Stage>(
  create: (container: HTMLElement) => Kind,
): StageState & { ref: RefCallback<HTMLElement>; stage?: Kind } {
  const [stage, setStage] = useState<Kind>();
  const ref = useCallback(
    (container: HTMLElement) => {
      const made = create(container);
      setStage(made);
      return () => made.destroy();
    },
    [create],
  );
  const subscribe = useCallback((listener: () => void) => stage?.state.subscribe(listener) ?? (() => {}), [stage]);
  return { ...useSyncExternalStore(subscribe, () => stage?.state.get() ?? NOTHING), ref, stage };
}
