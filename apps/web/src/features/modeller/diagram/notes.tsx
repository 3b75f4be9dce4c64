import { Button, CloseButton } from '@mantine/core';
import { Info, TriangleAlert } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import classes from './diagram.module.css';
import { describe } from './labels/index.ts';
import { t } from './messages.ts';
import type { Loss } from './reading/losses.ts';
import type { Shown } from './stage.ts';

const MAX_LISTED = 50;

function Details({ lines }: { lines: string[] }): ReactNode {
  return (
    <details>
      <summary>{t('which')}</summary>
      <ul tabIndex={0}>
        {lines.slice(0, MAX_LISTED).map((line, index) => (
          <li key={index}>{line}</li>
        ))}
        {lines.length > MAX_LISTED && <li>{t('more', { count: lines.length - MAX_LISTED })}</li>}
      </ul>
    </details>
  );
}

/** What was done in order to show the file, and what could not be shown. */
export function ReadingNotes({ shown: { file, notShown } }: { shown: Shown }): ReactNode {
  const [dismissed, setDismissed] = useState<object>();
  const sentences = [
    file.laidOut !== 'none' && t('laidOut', { share: file.laidOut }),
    file.renamed.length > 0 && t('renamed', { ids: file.renamed.slice(0, MAX_LISTED).join(', ') }),
    notShown.length > 0 && t('notShown', { count: notShown.length }),
  ].filter(Boolean);
  if (sentences.length === 0 || dismissed === file) return null;
  return (
    <div className={classes.note} role="note">
      <Info size={15} aria-hidden />
      <div>
        {sentences.join(' ')}
        {notShown.length > 0 && <Details lines={notShown.map(describe)} />}
      </div>
      <CloseButton size="sm" aria-label={t('dismiss')} onClick={() => setDismissed(file)} />
    </div>
  );
}

export function LossNote({ losses, onAccept }: { losses: Loss[]; onAccept: () => void }): ReactNode {
  const count = losses.length;
  return (
    <div className={classes.note} role="note" data-warning>
      <TriangleAlert size={15} aria-hidden />
      <div>
        {t('lossy', { count })}
        <Details lines={losses.map(({ within = 'none', ...loss }) => t('loss', { ...loss, within }))} />
      </div>
      <Button size="compact-xs" variant="default" onClick={onAccept}>
        {t('editAnyway', { count })}
      </Button>
    </div>
  );
}
