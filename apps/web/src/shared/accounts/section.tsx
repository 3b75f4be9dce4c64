import { useId, type ReactNode } from 'react';
import classes from './accounts.module.css';

/** One subject of a page of settings: what it is for on one side, and its controls on the other. */
export function Section({ title, hint, children }: { title: string; hint?: string; children: ReactNode }): ReactNode {
  const id = useId();
  return (
    <section className={classes.section} aria-labelledby={id}>
      <div>
        <h2 id={id}>{title}</h2>
        {hint && <p className={classes.hint}>{hint}</p>}
      </div>
      <div>{children}</div>
    </section>
  );
}
