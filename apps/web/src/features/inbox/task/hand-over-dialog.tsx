import { Radio, Stack, Text, Textarea, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import type { Person, TaskDetail } from '@millrace/api';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useStoredDraft } from '../../../shared/stored-draft.ts';
import { FormDialog } from '../../../shared/ui/dialog.tsx';
import { Loaded } from '../../../shared/ui/states.tsx';
import { toast } from '../../../shared/ui/toast.tsx';
import { api } from '../api.ts';
import { refreshAll } from '../cache.ts';
import type { Onward } from '../item/layout.tsx';
import { useFinish } from '../item/use-finish.ts';
import { t } from '../messages.ts';
import { isMe, titleOf } from '../words.ts';

interface HandOverProps {
  task: TaskDetail;
  action: 'reassign' | 'delegate';
  onward: Onward;
  close: () => void;
}

export function HandOverDialog({ task, action, onward, close }: HandOverProps): ReactNode {
  const [typed, setTyped] = useState('');
  const [text] = useDebouncedValue(typed.trim(), 200);
  const [to, setTo] = useState<Person>();
  const [note, setNote, clearNote] = useStoredDraft(`hand-over:${task.key}`, '');
  const finish = useFinish(task.key, onward);
  const query = useQuery({
    queryKey: ['inbox', 'people', task.key, action, text],
    queryFn: ({ signal }) =>
      api('findTaskPeople', { id: task.key, query: { action, text: text || undefined }, signal }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const submit = async (): Promise<void> => {
    if (!to) return;
    await api(`${action}Task`, { id: task.key, body: { to: to.username, note: note.trim() || undefined } });
    clearNote();
    toast.done(t(`handedOver.${action}`, { title: titleOf(task), name: to.name }));
    if (isMe(to.username)) await refreshAll();
    else finish();
  };

  const choices = ({ items }: { items: Person[] }): ReactNode => {
    // Whoever is chosen stays in sight, whatever is searched for next.
    const people = !to || items.some(({ username }) => username === to.username) ? items : [to, ...items];
    if (people.length === 0) return <Text size="sm">{t(text ? 'nobodyFound' : `nobody.${action}`)}</Text>;
    return (
      <Radio.Group
        aria-label={t('person')}
        value={to?.username ?? null}
        onChange={(chosen) => setTo(people.find(({ username }) => username === chosen))}
      >
        <Stack gap={10} p={4} mah={200} style={{ overflowY: 'auto' }}>
          {people.map((person) => (
            <Radio key={person.username} value={person.username} label={t('personOption', person)} />
          ))}
        </Stack>
      </Radio.Group>
    );
  };

  return (
    <FormDialog
      title={t(`handOverTitle.${action}`)}
      action={t(`handOver.${action}`)}
      isReady={to !== undefined}
      submit={submit}
      close={close}
    >
      <Text size="sm" c="dimmed">
        {t(`handOverHint.${action}`)}
      </Text>
      <TextInput
        data-autofocus
        label={t('findPerson')}
        maxLength={200}
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
      />
      <Loaded query={query} compact>
        {choices}
      </Loaded>
      <Textarea
        label={t('note')}
        rows={2}
        maxLength={2000}
        value={note}
        onChange={(event) => setNote(event.currentTarget.value)}
      />
    </FormDialog>
  );
}
