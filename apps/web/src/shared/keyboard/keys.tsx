import { Fragment, type ReactNode } from 'react';
import { t } from '../messages.ts';
import classes from '../ui/ui.module.css';

const SYMBOLS: Record<string, string> = { ArrowUp: '↑', ArrowDown: '↓', ArrowLeft: '←', ArrowRight: '→', Enter: '↵' };

function captionOf(key: string): string {
  if (key === 'mod') return /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : t('keyControl');
  if (key === 'shift') return t('keyShift');
  if (key === 'Escape') return t('keyEscape');
  return SYMBOLS[key] ?? (key.length === 1 ? key.toUpperCase() : key);
}

const keysIn = (stroke: string): string[] => (/^[A-Z]$/.test(stroke) ? ['shift', stroke] : stroke.split('+'));

/** Shows a shortcut's `keys` as key caps. */
export function Keys({ keys }: { keys: string }): ReactNode {
  return (
    <span className={classes.keys}>
      {keys.split(' ').map((stroke, index) => (
        <Fragment key={index}>
          {index > 0 && t('keyThen')}
          {keysIn(stroke).map((key) => (
            <kbd key={key}>{captionOf(key)}</kbd>
          ))}
        </Fragment>
      ))}
    </span>
  );
}
