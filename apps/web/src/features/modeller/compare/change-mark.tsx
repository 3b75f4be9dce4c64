import { Minus, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import type { ChangeKind } from './changes.ts';
import classes from './comparison.module.css';
import { t } from './messages.ts';

const ICONS = { added: Plus, removed: Minus, changed: Pencil };

/** The same sign in the list and on the diagram. */
export function ChangeMark({ kind }: { kind: ChangeKind }): ReactNode {
  const Icon = ICONS[kind];
  return (
    <span className={classes.mark} data-kind={kind} title={t('kind', { kind })}>
      <Icon size={kind === 'changed' ? 11 : 14} strokeWidth={2.75} aria-hidden />
    </span>
  );
}
