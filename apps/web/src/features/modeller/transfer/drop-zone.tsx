import { Upload } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { t } from './messages.ts';
import classes from './transfer.module.css';

/** A form's own file picker keeps what is dropped on it. */
const isOurs = ({ dataTransfer, target }: DragEvent): boolean =>
  dataTransfer?.types.includes('Files') === true && !(target instanceof HTMLInputElement && target.type === 'file');

/** Takes the files that are dropped anywhere on the page. Otherwise the browser would leave the page to show them. */
export function DropZone({ onDrop }: { onDrop: (files: File[]) => void }): ReactNode {
  const [isOver, setOver] = useState(false);
  const handOver = useEffectEvent(onDrop);
  useEffect(() => {
    const listening = new AbortController();
    const on = (type: 'dragover' | 'dragleave' | 'drop', handle: (event: DragEvent) => void): void =>
      addEventListener(type, handle, { capture: true, signal: listening.signal });
    on('dragover', (event) => {
      setOver(isOurs(event));
      if (isOurs(event)) event.preventDefault();
    });
    on('dragleave', ({ relatedTarget }) => relatedTarget ?? setOver(false));
    on('drop', (event) => {
      setOver(false);
      if (!isOurs(event)) return;
      event.preventDefault();
      event.stopPropagation();
      handOver([...(event.dataTransfer?.files ?? [])]);
    });
    return () => listening.abort();
  }, []);
  return (
    isOver && (
      <div className={classes.dropZone}>
        <Upload size={28} strokeWidth={1.5} aria-hidden />
        <strong>{t('drop')}</strong>
        {t('dropHint')}
      </div>
    )
  );
}
