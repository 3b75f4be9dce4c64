import { Checkbox, Input, NativeSelect, TextInput } from '@mantine/core';
import { useId, type ReactNode } from 'react';
import { formatNumber } from '../../../../shared/i18n/format.ts';
import { language } from '../../../../shared/i18n/language.ts';
import { t } from '../messages.ts';
import classes from '../properties.module.css';
import { CYCLE_KINDS, parseCycle, printCycle, WEEKDAYS, type CycleParts } from '../time/cycles.ts';
import { inputProps, useParts, type ControlProps } from './control.ts';
import { MomentInputs, SpanInputs } from './time-controls.tsx';

interface Props {
  parts: CycleParts;
  change: (change: Partial<CycleParts>) => void;
}

function Interval({ parts, change }: Props): ReactNode {
  const id = useId();
  return (
    <>
      <Input.Wrapper size="xs" id={`${id}-every`} label={t('every')}>
        <SpanInputs
          input={{ id: `${id}-every` }}
          label={t('every')}
          value={parts.every}
          onChange={(every) => change({ every })}
        />
      </Input.Wrapper>
      <TextInput
        size="xs"
        label={t('times')}
        placeholder={t('noEnd')}
        inputMode="numeric"
        value={parts.times}
        onChange={({ target }) => /^\d*$/.test(target.value) && change({ times: target.value })}
      />
      <Input.Wrapper size="xs" id={`${id}-start`} label={t('start')}>
        <MomentInputs
          input={{ id: `${id}-start` }}
          label={t('start')}
          value={parts.start}
          onChange={(start) => change({ start })}
        />
      </Input.Wrapper>
    </>
  );
}

/** 1 January 2001 was a Monday. */
const weekdayName = (index: number): string =>
  new Date(2001, 0, 1 + index).toLocaleDateString(language.locale, { weekday: 'short' });

function Weekdays({ parts: { weekdays }, change }: Props): ReactNode {
  return (
    <fieldset className={classes.weekdays} aria-label={t('weekdays')}>
      {WEEKDAYS.map((day, index) => (
        <Checkbox
          key={day}
          size="xs"
          label={weekdayName(index)}
          checked={weekdays.includes(day)}
          onChange={({ target }) =>
            change({ weekdays: target.checked ? [...weekdays, day] : weekdays.filter((each) => each !== day) })
          }
        />
      ))}
    </fieldset>
  );
}

function DayOfMonth({ parts, change }: Props): ReactNode {
  const days = Array.from({ length: 31 }, (_, index) => ({ value: String(index + 1), label: formatNumber(index + 1) }));
  return (
    <NativeSelect
      size="xs"
      label={t('day')}
      data={[...days, { value: 'L', label: t('lastDay') }]}
      value={parts.day}
      onChange={({ target }) => change({ day: target.value })}
    />
  );
}

export function CycleControl(props: ControlProps): ReactNode {
  const [parts, change] = useParts(props, parseCycle, printCycle);
  const { kind } = parts;
  return (
    <div className={classes.stack}>
      <NativeSelect
        {...inputProps(props)}
        data={CYCLE_KINDS.map((value) => ({ value, label: t('cycleKind', { kind: value }) }))}
        value={kind}
        onChange={({ target }) => change({ kind: target.value as CycleParts['kind'], text: props.value })}
      />
      {kind === 'interval' && <Interval parts={parts} change={change} />}
      {kind === 'weekly' && <Weekdays parts={parts} change={change} />}
      {kind === 'monthly' && <DayOfMonth parts={parts} change={change} />}
      {(kind === 'weekly' || kind === 'monthly') && (
        <TextInput
          size="xs"
          type="time"
          label={t('timeOfDay')}
          value={parts.time}
          onChange={({ target }) => change({ time: target.value })}
        />
      )}
      {kind === 'text' && (
        <TextInput
          size="xs"
          aria-label={t('cycleText')}
          spellCheck={false}
          value={parts.text}
          onChange={({ target }) => change({ text: target.value })}
        />
      )}
    </div>
  );
}
