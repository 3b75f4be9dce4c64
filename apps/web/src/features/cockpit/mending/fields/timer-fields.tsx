import { Group, NativeSelect, Radio, Text, TextInput } from '@mantine/core';
import type { InstanceWait } from '@millrace/api';
import { useState, type ReactNode } from 'react';
import { formatDateTime } from '../../../../shared/i18n/format.ts';
import { t } from '../messages.ts';
import { ElementInput } from './element-inputs.tsx';
import { placeName, type FieldProps, type Known } from './props.ts';

interface Chosen {
  elementId?: string;
  key?: string;
}

const WAYS = ['delayBy', 'dueIn', 'dueAt'] as const;

/** A job's back-off has no key that the API shows, so it is named by its element. */
function timerOf(known: Known, wait: InstanceWait): (Chosen & { label: string })[] {
  const { elementId } = wait;
  const name = placeName(known, wait);
  if (wait.kind === 'job' && wait.retryAt)
    return [{ elementId, label: t('nextAttempt', { name, time: formatDateTime(wait.retryAt) }) }];
  if (wait.kind !== 'timer' && wait.kind !== 'deadline') return [];
  const label = t(wait.kind === 'timer' ? 'timerDue' : 'deadline', { name, time: formatDateTime(wait.dueAt) });
  return [{ elementId, key: wait.key, label }];
}

const valueOf = ({ key, elementId }: Chosen): string => key ?? elementId ?? '';

export function TimerChoice<Action extends Chosen>({
  action,
  known,
  onChange,
}: {
  action: Action;
  known: Known;
  onChange: (action: Action) => void;
}): ReactNode {
  if (!known.moment) {
    return (
      <ElementInput
        label={t('timer')}
        known={known}
        value={action.elementId}
        onChange={(elementId) => onChange({ ...action, elementId })}
      />
    );
  }
  const timers = new Map(
    known.moment.waits.flatMap((wait) => timerOf(known, wait)).map((timer) => [valueOf(timer), timer]),
  );
  if (timers.size === 0) return <Text inherit>{t('noTimer')}</Text>;
  return (
    <NativeSelect
      label={t('timer')}
      data={[{ value: '', label: t('choose') }, ...[...timers].map(([value, { label }]) => ({ value, label }))]}
      value={valueOf(action)}
      onChange={({ currentTarget }) => {
        const { elementId, key } = timers.get(currentTarget.value) ?? {};
        onChange({ ...action, elementId, key });
      }}
    />
  );
}

function exactTime(local: string): string {
  const time = new Date(local);
  return Number.isNaN(time.getTime()) ? '' : time.toISOString();
}

/** As an input of the type `datetime-local` has it. */
function localTimeOf(exact: string | undefined): string {
  if (!exact) return '';
  const time = new Date(exact);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

export function RescheduleFields({ action, known, onChange }: FieldProps<'rescheduleTimer'>): ReactNode {
  const [localTime, setLocalTime] = useState(() => localTimeOf(action.dueAt));
  const way = WAYS.find((one) => action[one] !== undefined) ?? 'delayBy';
  const { type, elementId, key } = action;
  const setTime = (chosen: string, value: string): void => {
    if (chosen === 'dueAt') setLocalTime(value);
    onChange({ type, elementId, key, [chosen]: chosen === 'dueAt' ? exactTime(value) : value.trim() });
  };
  return (
    <>
      <TimerChoice action={action} known={known} onChange={onChange} />
      <Radio.Group label={t('newTime')} value={way} onChange={(chosen) => setTime(chosen, '')}>
        <Group mt={6}>
          {WAYS.map((one) => (
            <Radio key={one} value={one} label={t(`time.${one}`)} />
          ))}
        </Group>
      </Radio.Group>
      <TextInput
        type={way === 'dueAt' ? 'datetime-local' : 'text'}
        label={t(way === 'dueAt' ? 'dueAt' : 'duration')}
        description={t(way === 'dueAt' ? 'dueAtHint' : 'durationHint')}
        value={way === 'dueAt' ? localTime : (action[way] ?? '')}
        onChange={({ currentTarget }) => setTime(way, currentTarget.value)}
      />
    </>
  );
}
