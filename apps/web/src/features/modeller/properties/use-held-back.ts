import { useEffect, useRef, useState } from 'react';
import { useModeler } from '../diagram/use-modeler.ts';

/** Of shapes, flows and labels. From here on, redrawing at every key can be felt. */
const LARGE_DIAGRAM = 300;
const PAUSE_MS = 150;

interface Held {
  text: string;
  commit: (text: string) => void;
  timer: number;
}

const isTyping = ({ key, ctrlKey, metaKey }: KeyboardEvent): boolean =>
  !ctrlKey && !metaKey && (key.length === 1 || ['Backspace', 'Delete', 'Shift'].includes(key));

/**
 * In a large diagram, keeps what is typed from the diagram until a pause, or until anything else is done. It gives the
 * text that is held, what to call with each new text, and what to call when the field is left.
 */
export function useHeldBack(): [string | undefined, (text: string, commit: Held['commit']) => void, () => void] {
  const { modeler } = useModeler();
  const [text, setText] = useState<string>();
  const held = useRef<Held>(undefined);
  const [release] = useState(() => (): void => {
    const now = held.current;
    if (!now) return;
    held.current = undefined;
    clearTimeout(now.timer);
    setText(undefined);
    now.commit(now.text);
  });

  useEffect(() => {
    const onKey = (event: KeyboardEvent): void => (isTyping(event) ? undefined : release());
    addEventListener('keydown', onKey, true);
    addEventListener('pointerdown', release, true);
    modeler.on('editor.flush', release);
    return () => {
      release();
      removeEventListener('keydown', onKey, true);
      removeEventListener('pointerdown', release, true);
      modeler.off('editor.flush', release);
    };
  }, [modeler, release]);

  const offer = (next: string, commit: Held['commit']): void => {
    if (!held.current && modeler.get('elementRegistry').getAll().length < LARGE_DIAGRAM) return commit(next);
    clearTimeout(held.current?.timer);
    held.current = { text: next, commit, timer: window.setTimeout(release, PAUSE_MS) };
    setText(next);
  };
  return [text, offer, release];
}
