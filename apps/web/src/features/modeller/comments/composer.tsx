import { Button, Stack, Textarea } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { useWorkspace } from '../workspace/context.ts';
import { t } from './messages.ts';
import { refreshThreads } from './use-threads.ts';

const MAX_LENGTH = 10_000;

interface ComposerProps {
  /** What it is about. Its draft is kept under this. */
  subject: string;
  label: string;
  isReply?: boolean;
  post: (text: string) => Promise<unknown>;
}

export function Composer({ subject, label, isReply, post }: ComposerProps): ReactNode {
  const { id } = useWorkspace();
  const [text, setText, clearText] = useStoredDraft(`project-comment:${id}:${subject}`, '');
  const { mutate, isPending, error } = useMutation({
    mutationFn: async () => {
      await post(text);
      await refreshThreads(id);
      clearText();
    },
  });
  const submit = (): void => {
    if (text.trim() && !isPending) mutate();
  };
  return (
    <Stack gap={6}>
      <Textarea
        size="xs"
        {...(isReply ? { 'aria-label': label } : { label })}
        placeholder={t(isReply ? 'reply' : 'placeholder')}
        autosize
        minRows={isReply ? 1 : 2}
        maxRows={10}
        maxLength={MAX_LENGTH}
        readOnly={isPending}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
          event.preventDefault();
          submit();
        }}
      />
      <Refusal reason={error} />
      {text.trim() && (
        <Button variant="default" size="xs" ml="auto" loading={isPending} onClick={submit}>
          {t(isReply ? 'reply' : 'post')}
        </Button>
      )}
    </Stack>
  );
}
