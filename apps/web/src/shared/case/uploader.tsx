import { Button, Stack } from '@mantine/core';
import { Paperclip } from 'lucide-react';
import { useRef, useState, type DragEvent, type ReactNode } from 'react';
import { messageOf } from '../api/problem.ts';
import { Refusal } from '../ui/refusal.tsx';
import { attach } from './api.ts';
import classes from './case.module.css';
import { t } from './messages.ts';
import { ShareChoice, type ContributionsProps } from './sharing.tsx';

export function Uploader({ itemKey, alwaysShared }: ContributionsProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [shared, setShared] = useState(false);
  const [waiting, setWaiting] = useState<File[]>([]);
  const [failures, setFailures] = useState<string[]>([]);
  const [isOver, setOver] = useState(false);

  const upload = async (files: File[]): Promise<void> => {
    setFailures([]);
    setWaiting((others) => [...others, ...files]);
    for (const file of files) {
      await attach(itemKey, file, shared).catch((error: unknown) =>
        setFailures((others) => [...others, t('uploadFailed', { name: file.name, reason: messageOf(error) })]),
      );
      setWaiting((all) => all.filter((other) => other !== file));
    }
  };
  const onDrag = (event: DragEvent): void => {
    event.preventDefault();
    setOver(event.type === 'dragover');
    if (event.type === 'drop') void upload([...event.dataTransfer.files]);
  };

  return (
    <Stack gap={8}>
      <div
        className={classes.dropZone}
        data-over={isOver || undefined}
        onDragOver={onDrag}
        onDragLeave={onDrag}
        onDrop={onDrag}
      >
        <Button
          variant="default"
          size="xs"
          leftSection={<Paperclip size={14} aria-hidden />}
          onClick={() => input.current?.click()}
        >
          {t('attach')}
        </Button>
        <output>{waiting[0] ? t('uploading', { name: waiting[0].name }) : <span>{t('dropHint')}</span>}</output>
        <input
          ref={input}
          type="file"
          multiple
          hidden
          onChange={({ currentTarget }) => {
            void upload([...(currentTarget.files ?? [])]);
            // Or picking the same file again would do nothing.
            currentTarget.value = '';
          }}
        />
      </div>
      {!alwaysShared && <ShareChoice shared={shared} onChange={setShared} />}
      {failures.map((failure, index) => (
        <Refusal key={index} reason={failure} />
      ))}
    </Stack>
  );
}
