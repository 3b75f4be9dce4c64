import { useEffect, useRef } from 'react';
import { Store } from '../store.ts';

export interface Action {
  label: string;
  run: () => void;
  /** As `KeyboardEvent.key` names them: `j`, `?`, `Escape`, `mod+Enter` (Ctrl or ⌘), or `g i` for one after the other. */
  keys?: string;
  /** Its heading in the help and the palette. */
  group?: string;
  /** Its keys are only listed: they belong to a widget, such as the diagram, which acts on them while it has the focus. */
  isLocal?: boolean;
  /** Defaults to true. */
  enabled?: boolean;
}

export type Shortcut = Action & { keys: string };
export type RegisteredAction = Action & { inPalette: boolean };

/** In the order in which they came. Where two have the same keys, the later one wins. */
export const actions = new Store<RegisteredAction[]>([]);

function useActions(list: Action[], inPalette: boolean): void {
  const enabled = list.filter((action) => action.enabled !== false);
  const latest = useRef(enabled);
  useEffect(() => {
    latest.current = enabled;
  });
  const signature = JSON.stringify(enabled.map(({ label, keys, group }) => [label, keys, group]));
  useEffect(() => {
    const mine = latest.current.map((action, index) => ({
      ...action,
      inPalette,
      run: () => latest.current[index]?.run(),
    }));
    actions.set([...actions.get(), ...mine]);
    return () => actions.set(actions.get().filter((action) => !mine.includes(action)));
  }, [signature, inPalette]);
}

/** Binds keys while the component is shown, and lists them in the help. The list need not be memoised. */
export function useShortcuts(shortcuts: Shortcut[]): void {
  useActions(shortcuts, false);
}

/** Offers actions in the command palette. Those with `keys` are shortcuts too. */
export function useCommands(commands: Action[]): void {
  useActions(commands, true);
}
