import { useRef } from 'react';
import type { ModdleElement } from '../diagram/model/types.ts';
import { useWorkspace } from '../workspace/index.ts';

/** Sample data is kept by process id. A new id gets a copy, so that the data is there after an undo too. */
export function useSampleFollows(process: ModdleElement): Record<'onFocus' | 'onBlur', () => void> {
  const { samples, setSample } = useWorkspace();
  const idBefore = useRef<string>(undefined);
  return {
    onFocus: () => void (idBefore.current = process.id),
    onBlur() {
      const sample = samples.get().get(idBefore.current ?? '');
      if (sample && process.id && !samples.get().has(process.id)) setSample(process.id, sample);
    },
  };
}
