import { createContext, use, type ReactNode } from 'react';
import { createPortal } from 'react-dom';

export const ToolbarSlot = createContext<HTMLElement | null>(null);

/** Shows an editor's own buttons in the page's toolbar. */
export function ToolbarItems({ children }: { children: ReactNode }): ReactNode {
  const slot = use(ToolbarSlot);
  return slot && createPortal(children, slot);
}
