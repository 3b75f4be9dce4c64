import { useEffect, useRef, type ReactNode } from 'react';
import classes from './tabs.module.css';

/** Links to the pages of one section. The one with `aria-current` is marked, and scrolled to on a narrow screen. */
export function TabLinks({ label, children }: { label: string; children: ReactNode }): ReactNode {
  const nav = useRef<HTMLElement>(null);
  useEffect(() => {
    nav.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest', inline: 'center' });
  }, []);
  return (
    <nav ref={nav} className={classes.tabs} aria-label={label}>
      {children}
    </nav>
  );
}
