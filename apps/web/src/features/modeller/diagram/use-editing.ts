import type { Problem } from '@millrace/xml';
import { useCallback, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { usePlace } from '../workspace/index.ts';
import type { Editor } from './editor.ts';
import type { Editing, Wanted } from './use-modeler.ts';

/** Counts the events after which what the panels show may have changed. */
function useCount(editor: Editor, events: string): number {
  const [count, setCount] = useState(0);
  useEffect(() => {
    const bump = (): void => setCount((before) => before + 1);
    editor.modeler.on(events.split(' '), bump);
    return () => editor.modeler.off(events.split(' '), bump);
  }, [editor, events]);
  return count;
}

/** The address names the selected element, and an address that names one selects it. */
function useSelectionInAddress(
  selectedId: string | undefined,
  go: (id?: string, field?: string) => Promise<void>,
): void {
  const [{ element, field }, setPlace] = usePlace();
  const [isApplied, setApplied] = useState(false);
  // Navigation takes a moment, so the address may still be catching up with earlier selections.
  const sent = useRef<(string | undefined)[]>([]);

  const apply = useEffectEvent(() => {
    const echo = field ? -1 : sent.current.indexOf(element);
    if (echo !== -1) return void sent.current.splice(0, echo + 1);
    if (isApplied && !field && element === selectedId) return;
    void go(element, field).then(() => setApplied(true));
    // Once followed, it is dropped, so that the same link works again.
    if (field) setPlace({ field: undefined });
  });
  useEffect(() => apply(), [element, field]);

  const send = useEffectEvent(() => {
    if (selectedId === (sent.current.length > 0 ? sent.current.at(-1) : element)) return;
    sent.current.push(selectedId);
    setPlace({ element: selectedId, field: undefined });
  });
  useEffect(() => {
    if (isApplied) send();
  }, [isApplied, selectedId]);
}

export function useEditing(
  editor: Editor,
  fileId: string,
  problems: Problem[],
): Editing & { forgetWanted: () => void } {
  const { modeler } = editor;
  const [, setPlace] = usePlace();
  const revision = useCount(editor, 'commandStack.changed import.render.complete');
  const moves = useCount(editor, 'selection.changed root.set');
  const [wanted, setWanted] = useState<Wanted>();

  const go = useCallback(
    async (elementId?: string, field?: string, problem?: Problem): Promise<void> => {
      const found = elementId === undefined ? undefined : await editor.reveal(elementId);
      modeler.get('selection').select(found?.parent ? found : null);
      if (field === undefined) return;
      setWanted({ element: found ?? modeler.get('canvas').getRootElement(), field, problem });
      setPlace({ panel: undefined });
    },
    [editor, modeler, setPlace],
  );
  const select = useCallback<Editing['select']>((...request) => void go(...request), [go]);
  const forgetWanted = useCallback(() => setWanted(undefined), []);

  const editing = useMemo(() => {
    const selection = [
      ...new Set(
        modeler
          .get('selection')
          .get()
          .map((each) => each.labelTarget ?? each),
      ),
    ];
    const element = (selection.length === 1 && selection[0]) || modeler.get('canvas').getRootElement();
    return { modeler, fileId, selection, element, revision, moves, select, forgetWanted, wanted };
  }, [modeler, fileId, revision, moves, select, forgetWanted, wanted]);
  if (wanted && wanted.element !== editing.element) setWanted(undefined);

  useSelectionInAddress(editing.selection.length === 1 ? editing.element.id : undefined, (id, field) =>
    go(
      id,
      field,
      problems.find(({ code, elementId }) => code === field && elementId === id),
    ),
  );
  return editing;
}
