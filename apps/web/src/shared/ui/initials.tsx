import type { ReactNode } from 'react';
import classes from './ui.module.css';

/** A person's mark. It is decoration: put the name beside it. */
export function Initials({ name, size = 22 }: { name: string; size?: number }): ReactNode {
  const letters = name.match(/(?<![\p{L}\p{M}\p{N}])[\p{L}\p{N}]/gu) ?? [];
  return (
    <span className={classes.initials} style={{ width: size, height: size, fontSize: size * 0.42 }} aria-hidden>
      {letters.slice(0, 2).join('').toUpperCase()}
    </span>
  );
}
