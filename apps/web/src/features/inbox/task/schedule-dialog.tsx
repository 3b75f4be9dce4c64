import { NativeSelect, TextInput } from '@mantine/core';
import type { TaskDetail } from '@millrace/api';
import { useState, type ReactNode } from 'react';
import { FormDialog } from '../../../shared/ui/dialog.tsx';
import { api } from '../api.ts';
import { refreshAll } from '../cache.ts';
import { t } from '../messages.ts';
import { levelOf, PRIORITIES } from '../words.ts';

/** As a `datetime-local` field wants it. */
function toLocal(time: string | null): string {
  if (time === null) return '';
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function ScheduleDialog({ task, close }: { task: TaskDetail; close: () => void }): ReactNode {
  const [initial] = useState({
    priority: task.priority,
    dueAt: toLocal(task.dueAt),
    followUpAt: toLocal(task.followUpAt),
  });
  const [entered, setEntered] = useState(initial);
  const priorities = [...new Set([...Object.values(PRIORITIES), initial.priority])].sort((a, b) => b - a);

  // Only what was changed is sent, so that a date keeps its seconds and someone else's change stands.
  const changedDate = (name: 'dueAt' | 'followUpAt'): string | null | undefined => {
    if (entered[name] === initial[name]) return undefined;
    return entered[name] ? new Date(entered[name]).toISOString() : null;
  };
  const submit = async (): Promise<void> => {
    const priority = entered.priority === initial.priority ? undefined : entered.priority;
    const body = { priority, dueAt: changedDate('dueAt'), followUpAt: changedDate('followUpAt') };
    if (Object.values(body).every((value) => value === undefined)) return;
    await api('scheduleTask', { id: task.key, body });
    await refreshAll();
  };

  return (
    <FormDialog title={t('scheduleTitle')} action={t('save')} isReady submit={submit} close={close}>
      <NativeSelect
        data-autofocus
        label={t('filter.minPriority')}
        data={priorities.map((priority) => ({
          value: String(priority),
          label: t('priorityOption', { level: t(`priority.${levelOf(priority)}`), priority }),
        }))}
        value={entered.priority}
        onChange={(event) => setEntered({ ...entered, priority: Number(event.currentTarget.value) })}
      />
      {(['dueAt', 'followUpAt'] as const).map((name) => (
        <TextInput
          key={name}
          type="datetime-local"
          max="9999-12-30T00:00"
          label={t(name)}
          description={t(`${name}Hint`)}
          value={entered[name]}
          onChange={(event) => setEntered({ ...entered, [name]: event.currentTarget.value })}
        />
      ))}
    </FormDialog>
  );
}
