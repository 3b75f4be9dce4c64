import { ActionIcon, Button, Text, UnstyledButton } from '@mantine/core';
import type { CommentThread } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { useSession } from '../../../shared/session/session.ts';
import { FormDialog } from '../../../shared/ui/dialog.tsx';
import { Initials } from '../../../shared/ui/initials.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { RelativeTime } from '../../../shared/ui/relative-time.tsx';
import { useWorkspace } from '../workspace/context.ts';
import classes from './comments.module.css';
import { Composer } from './composer.tsx';
import { t } from './messages.ts';
import { api, refreshThreads } from './use-threads.ts';

function Posted({ comment }: { comment: CommentThread['comments'][number] }): ReactNode {
  const { id } = useWorkspace();
  const { username } = useSession();
  const [isDeleting, setDeleting] = useState(false);
  const remove = (): Promise<void> =>
    api('deleteProjectComment', { id, body: { id: comment.id } }).then(() => refreshThreads(id));
  return (
    <li className={classes.comment}>
      <div>
        <Initials name={comment.by.name} size={20} />
        <strong>{comment.by.name}</strong>
        <RelativeTime time={comment.at} />
        {comment.by.id === username && (
          <ActionIcon
            variant="subtle"
            color="gray"
            size={24}
            ml="auto"
            aria-label={t('delete')}
            title={t('delete')}
            onClick={() => setDeleting(true)}
          >
            <Trash2 size={13} aria-hidden />
          </ActionIcon>
        )}
      </div>
      <p dir="auto">{comment.text}</p>
      {isDeleting && (
        <FormDialog
          title={t('deleteTitle')}
          action={t('deleteAction')}
          isDangerous
          submit={remove}
          close={() => setDeleting(false)}
        >
          <Text size="sm" lineClamp={4} style={{ overflowWrap: 'anywhere' }}>
            {comment.text}
          </Text>
        </FormDialog>
      )}
    </li>
  );
}

interface ThreadProps {
  thread: CommentThread;
  /** Of what it is about. */
  name: string;
  isSelected: boolean;
  /** Absent if there is no element to show. */
  show?: () => void;
}

export function Thread({ thread, name, isSelected, show }: ThreadProps): ReactNode {
  const { id } = useWorkspace();
  const { resolved, comments } = thread;
  const resolving = useMutation({
    mutationFn: () => api('resolveProjectThread', { id, body: { id: thread.id, resolved: !resolved } }),
    onSuccess: () => refreshThreads(id),
  });
  return (
    <article className={classes.thread} data-selected={isSelected || undefined} aria-label={name}>
      <div className={classes.head}>
        {show ? <UnstyledButton onClick={show}>{name}</UnstyledButton> : <span>{name}</span>}
        <Button
          variant="subtle"
          color="gray"
          size="compact-xs"
          mih={24}
          flex="none"
          loading={resolving.isPending}
          onClick={() => resolving.mutate()}
        >
          {t(resolved ? 'reopen' : 'resolve')}
        </Button>
      </div>
      <ol>
        {comments.map((comment) => (
          <Posted key={comment.id} comment={comment} />
        ))}
      </ol>
      <Refusal reason={resolving.error} />
      {resolved && (
        <Text size="xs" c="dimmed">
          {t('resolvedBy', { who: resolved.by.name })} · <RelativeTime time={resolved.at} />
        </Text>
      )}
      <Composer
        subject={`thread:${thread.id}`}
        label={t('replyTo', { name })}
        isReply
        post={(text) => api('replyToProjectThread', { id, body: { id: thread.id, text } })}
      />
    </article>
  );
}
