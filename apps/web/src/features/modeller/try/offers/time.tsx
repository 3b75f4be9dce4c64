import { Button, Group, NativeSelect, NumberInput, Text } from '@mantine/core';
import { Clock } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { isoDuration, UNITS, type Unit } from '../durations.ts';
import { t } from '../messages.ts';
import { useMover, useShownRun } from '../run-context.ts';
import { MoveForm, Row } from './card.tsx';

const MAX_AMOUNT = 100_000;

interface TimerRowProps {
  name: string;
  note: string;
  dueAt: number;
  onDone?: () => void;
}

export function TimerRow({ name, note, dueAt, onDone }: TimerRowProps): ReactNode {
  const { now } = useShownRun().snapshot;
  const { move, refusal } = useMover({ onDone });
  const action = (
    <Button
      size="compact-sm"
      variant="default"
      aria-label={t('skipToNamed', { name })}
      onClick={() => move({ kind: 'advance', duration: isoDuration(dueAt - now) })}
    >
      {t('skipTo')}
    </Button>
  );
  return <Row icon={Clock} name={name} note={note} action={action} refusal={refusal} />;
}

export function SkipForm({ onDone }: { onDone: () => void }): ReactNode {
  const { move, refusal } = useMover({ onDone });
  const [amount, setAmount] = useState<number | string>(1);
  const [unit, setUnit] = useState<Unit>('day');
  const submit = (): void => move({ kind: 'advance', duration: isoDuration(Number(amount) * UNITS[unit]) });
  return (
    <MoveForm action={t('skip')} refusal={refusal} submit={submit}>
      <Group grow align="start" gap="xs">
        <NumberInput
          required
          hideControls
          data-autofocus
          label={t('amount')}
          allowNegative={false}
          max={MAX_AMOUNT}
          clampBehavior="strict"
          value={amount}
          onChange={setAmount}
          onFocus={(event) => event.target.select()}
        />
        <NativeSelect
          label={t('unit')}
          value={unit}
          onChange={(event) => setUnit(event.target.value as Unit)}
          data={Object.keys(UNITS).map((value) => ({ value, label: t('unitName', { unit: value }) }))}
        />
      </Group>
      <Text size="sm" c="dimmed">
        {t('skipHint')}
      </Text>
    </MoveForm>
  );
}
