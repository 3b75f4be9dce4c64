import { useLocalStorage } from '@mantine/hooks';
import { useEffect } from 'react';
import { actions, type RegisteredAction } from './registry.ts';

const SEQUENCE_MS = 1500;
const FIELDS = 'input:not([type=checkbox], [type=radio], [type=button]), textarea, select, [contenteditable=true]';
const OVERLAYS = '[role=dialog], [role=alertdialog], [role=menu]';
const CONTROLS = 'a[href], button, summary, input, [role=button], [role=tab]';

function nameOf({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): string {
  const name = key === ' ' ? 'Space' : key;
  // A character already shows whether Shift is down.
  return `${ctrlKey || metaKey ? 'mod+' : ''}${shiftKey && name.length > 1 ? 'shift+' : ''}${name}`;
}

function belongsToTarget(name: string, target: EventTarget | null): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest(OVERLAYS)) return true;
  if (name.startsWith('mod+')) return false;
  if (target.closest(FIELDS)) return true;
  if (name.startsWith('Arrow')) return target.closest('[type=radio], [role=tab]') !== null;
  return (name === 'Enter' || name === 'Space') && target.closest(CONTROLS) !== null;
}

const boundTo = (keys: string): RegisteredAction | undefined =>
  actions.get().findLast((action) => action.keys === keys && !action.isLocal);

/** Speech input types letters by accident, so shortcuts of plain characters can be turned off (WCAG 2.1.4). */
export function useCharacterKeys(): [boolean, (isOn: boolean) => void] {
  const [isOn, setOn] = useLocalStorage({
    key: 'millrace:character-keys',
    defaultValue: true,
    getInitialValueInEffect: false,
  });
  return [isOn, setOn];
}

/** Runs the registered shortcuts. The shell calls it, once. */
export function useShortcutDispatch(): void {
  const [hasCharacterKeys] = useCharacterKeys();
  useEffect(() => {
    let first: { name: string; at: number } | undefined;
    const onKeyDown = (event: KeyboardEvent): void => {
      // Autofill sends key events without a key.
      if (!event.key || event.defaultPrevented || event.isComposing || event.altKey) return;
      const name = nameOf(event);
      if (belongsToTarget(name, event.target) || (name.length === 1 && !hasCharacterKeys)) return;
      const keys = first && event.timeStamp - first.at < SEQUENCE_MS ? `${first.name} ${name}` : name;
      const begins = actions.get().some((action) => action.keys?.startsWith(`${keys} `));
      first = begins ? { name, at: event.timeStamp } : undefined;
      const action = boundTo(keys);
      if (!action) return;
      event.preventDefault();
      // Holding a key may run through a list, but must not decide one task after another.
      if (!event.repeat || !action.inPalette) action.run();
    };
    document.addEventListener('keydown', onKeyDown);
    return () => document.removeEventListener('keydown', onKeyDown);
  }, [hasCharacterKeys]);
}
