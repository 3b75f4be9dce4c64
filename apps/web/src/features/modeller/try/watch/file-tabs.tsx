import type { ReactNode } from 'react';
import { t } from '../messages.ts';
import classes from '../try.module.css';

interface FileTabsProps {
  files: string[];
  shown: string;
  show: (file: string) => void;
}

/** Chooses among the diagrams that take part. With one, there is nothing to choose. */
export function FileTabs({ files, shown, show }: FileTabsProps): ReactNode {
  if (files.length < 2) return null;
  return (
    <fieldset className={classes.fileTabs} aria-label={t('diagrams')}>
      {files.map((file) => (
        <button key={file} type="button" aria-pressed={file === shown} onClick={() => show(file)}>
          {file}
        </button>
      ))}
    </fieldset>
  );
}
