import { Check, CloudOff, Ellipsis, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { useStore } from '../../../../shared/store.ts';
import { useWorkspace } from '../context.ts';
import { t } from '../messages.ts';
import classes from './page.module.css';

const ICONS = { saved: Check, saving: Ellipsis, notSaved: CloudOff, inConflict: TriangleAlert };

/** It changes at every edit, so it is not read aloud. The notices are. */
export function SaveState(): ReactNode {
  const { isSaved, conflicts, failure } = useStore(useWorkspace().standing);
  const state = conflicts.length > 0 ? 'inConflict' : failure ? 'notSaved' : isSaved ? 'saved' : 'saving';
  const Icon = ICONS[state];
  return (
    <output className={classes.saveState} data-state={state} aria-label={t('saveState')} aria-live="off">
      <Icon size={14} aria-hidden />
      <span>{t(state)}</span>
    </output>
  );
}
