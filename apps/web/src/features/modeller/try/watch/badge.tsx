import type { ReactNode } from 'react';
import type { Tone } from '../../diagram/viewer/diagram-viewer.tsx';
import classes from '../try.module.css';

/** On an element of the diagram, so that its colour is not the only cue. */
export function Badge({ tone, label, children }: { tone: Tone; label: string; children: ReactNode }): ReactNode {
  return (
    // oxlint-disable-next-line jsx-a11y/prefer-tag-over-role -- it is drawn in CSS, and has no file for an `img`
    <span role="img" className={classes.badge} data-tone={tone} aria-label={label} title={label}>
      {children}
    </span>
  );
}
