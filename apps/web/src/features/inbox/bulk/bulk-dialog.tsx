import { Anchor, Button, Group, Stack, Text } from '@mantine/core';
import type { InboxItem, TaskResult } from '@millrace/api';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import { CircleAlert, CircleCheck } from 'lucide-react';
import { useId, type ReactNode } from 'react';
import { Dialog } from '../../../shared/ui/dialog.tsx';
import { Refusal } from '../../../shared/ui/refusal.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { api } from '../api.ts';
import { refreshItem, strikeOff } from '../cache.ts';
import { Columns } from '../marks.tsx';
import { t } from '../messages.ts';
import { usePlace } from '../place.ts';
import { askingOf } from '../task/answer-field.ts';
import { factsOf } from '../task/facts.ts';
import { titleOf } from '../words.ts';
import classes from './bulk.module.css';
import { preview, type Previewed } from './preview.ts';

interface BulkDialogProps {
  answer: string;
  items: InboxItem[];
  onDecided: () => void;
  close: () => void;
}

export function BulkDialog({ answer, items, onDecided, close }: BulkDialogProps): ReactNode {
  // Read once and never again: what is sent must be what was looked at.
  const query = useQuery({
    queryKey: ['inbox', 'preview', useId()],
    queryFn: ({ signal }) => Promise.all(items.map((item) => preview(item, answer, signal))),
    staleTime: 'static',
    gcTime: 0,
  });
  const tasks = query.data?.flatMap(({ request }) => request ?? []) ?? [];
  const decide = useMutation({
    mutationFn: () => api('completeTasks', { body: { tasks } }),
    onSuccess: ({ results }) => {
      strikeOff(results.filter(({ problem }) => !problem).map(({ key }) => key));
      refreshItem();
      onDecided();
    },
  });
  const results = decide.data?.results;
  const done = results?.filter(({ problem }) => !problem).length ?? 0;

  return (
    <Dialog title={t('bulkTitle', { answer, count: items.length })} size="lg" onClose={close}>
      <Loaded query={query} compact>
        {(previews) => (
          <Stack gap="sm">
            <Text size="sm" role="status" fw={results && 600}>
              {results ? t('bulkResult', { done, left: items.length - done }) : t('bulkHint')}
            </Text>
            <ul className={classes.previews} tabIndex={0} aria-label={t('bulkTasks')}>
              {previews.map((previewed) => (
                <PreviewRow
                  key={previewed.item.key}
                  {...previewed}
                  result={results?.find(({ key }) => key === previewed.item.key)}
                  close={close}
                />
              ))}
            </ul>
            <Refusal reason={decide.error} />
            <Group justify="flex-end" gap="xs">
              {results ? (
                <Button key="close" variant="default" autoFocus onClick={close}>
                  {t('backToList')}
                </Button>
              ) : (
                <>
                  <Button variant="default" onClick={close}>
                    {t('cancel')}
                  </Button>
                  <Button disabled={tasks.length === 0} loading={decide.isPending} onClick={() => decide.mutate()}>
                    {t('bulkConfirm', { answer, count: tasks.length })}
                  </Button>
                </>
              )}
            </Group>
          </Stack>
        )}
      </Loaded>
    </Dialog>
  );
}

type PreviewRowProps = Previewed & { result: TaskResult | undefined; close: () => void };

function PreviewRow({ item, task, obstacle, result, close }: PreviewRowProps): ReactNode {
  const { selection } = usePlace();
  const problem = result?.problem;
  const refusal = obstacle ?? (problem?.code === 'STALE_REVISION' ? t('bulkStale') : problem?.detail);
  const notes = [
    item.name,
    task && askingOf(task).question,
    task?.onBehalfOf && t('rowFor', { name: task.onBehalfOf.name }),
    task?.approval?.askedAgain && t('askedAgain'),
    task?.draft && t('draftNotSent'),
  ];
  return (
    <li>
      <Text fw={600}>{titleOf(item)}</Text>
      <Text size="xs" c="dimmed">
        {notes.filter(Boolean).join(' · ')}
      </Text>
      <Text size="sm" className={classes.facts}>
        <Columns columns={task ? factsOf(task) : item.columns} />
      </Text>
      {refusal && (
        <p className={classes.outcome} data-refused>
          <CircleAlert size={14} aria-hidden />
          <span>
            {t('notDecided', { reason: refusal })}{' '}
            {task && (
              <Anchor
                inherit
                underline="always"
                onClick={close}
                renderRoot={(props) => (
                  <Link to="/inbox/$key" params={{ key: item.key }} search={selection} {...props} />
                )}
              >
                {t('openIt')}
              </Anchor>
            )}
          </span>
        </p>
      )}
      {result && !problem && (
        <p className={classes.outcome}>
          <CircleCheck size={14} aria-hidden />
          {t('decided')}
        </p>
      )}
    </li>
  );
}
