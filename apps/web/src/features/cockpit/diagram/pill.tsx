import type { ReactNode } from 'react';
import classes from './diagram.module.css';
import type { Tone } from './props.ts';

/** Makes a link or a button look like a `Pill`. */
export const pillProps = (tone: Tone = 'neutral'): { className: string; 'data-tone': Tone } => ({
  className: classes.pill ?? '',
  'data-tone': tone,
});

/** A count or a word, for an overlay. */
export function Pill({ tone, title, children }: { tone?: Tone; title?: string; children: ReactNode }): ReactNode {
  return (
    <span {...pillProps(tone)} title={title}>
      {children}
    </span>
  );
}
