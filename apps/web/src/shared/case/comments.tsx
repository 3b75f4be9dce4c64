import { Button, Group, Stack, Text, Textarea } from '@mantine/core';
import type { Comment } from '@millrace/api';
import { useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useStoredDraft } from '../stored-draft.ts';
import { Initials } from '../ui/initials.tsx';
import { Refusal } from '../ui/refusal.tsx';
import { RelativeTime } from '../ui/relative-time.tsx';
import { Loaded } from '../ui/states.tsx';
import { api, refreshPart, usePart } from './api.ts';
import classes from './case.module.css';
import { t } from './messages.ts';
import { nameOf } from './sentences.ts';
import { ShareChoice, SharedBadge, type ContributionsProps } from './sharing.tsx';

const MAX_LENGTH = 10_000;

function Posted({ comment, alwaysShared }: { comment: Comment; alwaysShared?: boolean }): ReactNode {
  return (
    <li className={classes.comment}>
      <Initials name={comment.by.name} />
      <div>
        <div className={classes.byline}>
          <strong>{nameOf(comment.by)}</strong>
          <RelativeTime time={comment.at} className={classes.facts} />
          {comment.shared && !alwaysShared && <SharedBadge />}
        </div>
        <p dir="auto">{comment.text}</p>
      </div>
    </li>
  );
}

function Composer({ itemKey, alwaysShared }: ContributionsProps): ReactNode {
  const [draft, setDraft, clearDraft] = useStoredDraft(`comment:${itemKey}`, { text: '', shared: false });
  const post = useMutation({
    mutationFn: () => api('addComment', { id: itemKey, body: draft }),
    onSuccess: () => {
      clearDraft();
      return refreshPart(itemKey, 'comments');
    },
  });
  const hasText = draft.text.trim() !== '';
  const submit = (): void => {
    if (hasText && !post.isPending) post.mutate();
  };
  return (
    <Stack gap={8}>
      <Textarea
        aria-label={t('comment')}
        placeholder={t('commentPlaceholder')}
        autosize
        minRows={2}
        maxRows={12}
        maxLength={MAX_LENGTH}
        readOnly={post.isPending}
        value={draft.text}
        onChange={({ currentTarget: { value } }) => (value ? setDraft({ ...draft, text: value }) : clearDraft())}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !(event.ctrlKey || event.metaKey)) return;
          // Even with nothing to post: the screen's own use of these keys may be to decide the task.
          event.preventDefault();
          submit();
        }}
      />
      <Refusal reason={post.error} />
      {hasText && (
        <Group gap={8}>
          {!alwaysShared && <ShareChoice shared={draft.shared} onChange={(shared) => setDraft({ ...draft, shared })} />}
          <Button variant="default" size="xs" ml="auto" loading={post.isPending} onClick={submit}>
            {t('postComment')}
          </Button>
        </Group>
      )}
    </Stack>
  );
}

export function Comments({ itemKey, alwaysShared, readOnly }: ContributionsProps): ReactNode {
  const query = usePart(itemKey, 'comments', () => api('listComments', { id: itemKey }));
  const list = ({ items }: { items: Comment[] }): ReactNode =>
    items.length > 0 ? (
      <ol className={classes.list} aria-label={t('comments')}>
        {items.map((comment) => (
          <Posted key={comment.id} comment={comment} alwaysShared={alwaysShared} />
        ))}
      </ol>
    ) : (
      readOnly && (
        <Text size="sm" c="dimmed">
          {t('noComments')}
        </Text>
      )
    );
  return (
    <Stack gap="sm">
      <Loaded query={query} compact>
        {list}
      </Loaded>
      {!readOnly && <Composer key={itemKey} itemKey={itemKey} alwaysShared={alwaysShared} />}
    </Stack>
  );
}
