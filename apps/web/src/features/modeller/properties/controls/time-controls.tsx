import { NativeSelect, TextInput } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { t } from '../messages.ts';
import classes from '../properties.module.css';
import { parseSpan, printSpan, UNIT_NAMES, type Span, type Unit } from '../time/durations.ts';
import { parseMoment, printMoment, type Moment } from '../time/moments.ts';
import { inputProps, useParts, type ControlProps } from './control.ts';
import { TextControl } from './text-controls.tsx';

interface PartProps<Value> {
  /** Labels the first input. */
  input: object;
  label: string;
  value: Value;
  onChange: (value: Value) => void;
}

export function SpanInputs({
  input,
  label,
  value,
  onChange,
  placeholder,
}: PartProps<Span> & { placeholder?: string }): ReactNode {
  const count = Number(value.amount || placeholder) || 0;
  return (
    <div className={classes.pair}>
      <TextInput
        size="xs"
        {...input}
        inputMode="decimal"
        autoComplete="off"
        placeholder={placeholder}
        value={value.amount}
        onChange={({ target }) => /^\d*[.,]?\d*$/.test(target.value) && onChange({ ...value, amount: target.value })}
      />
      <NativeSelect
        size="xs"
        aria-label={t('unitOf', { label })}
        data={UNIT_NAMES.map((unit) => ({ value: unit, label: t('unitName', { unit, count }) }))}
        value={value.unit}
        onChange={({ target }) => onChange({ ...value, unit: target.value as Unit })}
      />
    </div>
  );
}

export function MomentInputs({ input, label, value, onChange }: PartProps<Moment>): ReactNode {
  const [zones] = useState(() => ['UTC', ...Intl.supportedValuesOf('timeZone')]);
  return (
    <div className={classes.stack}>
      <TextInput
        size="xs"
        {...input}
        type="datetime-local"
        max="9999-12-31T23:59"
        value={value.local}
        onChange={({ target }) => onChange({ ...value, local: target.value })}
      />
      <NativeSelect
        size="xs"
        aria-label={t('zoneOf', { label })}
        data={[...new Set([...zones, value.zone])].map((zone) => ({ value: zone, label: zone.replaceAll('_', ' ') }))}
        value={value.zone}
        onChange={({ target }) => onChange({ ...value, zone: target.value })}
      />
    </div>
  );
}

/** What the inputs cannot say, such as a month and two days, is edited as text. */
interface OrText<Value> {
  value?: Value;
  text: string;
}

export function DurationControl({ unit, ...props }: ControlProps & { unit?: Unit }): ReactNode {
  const fallback = parseSpan(props.fallback ?? '', unit);
  const [parts, change] = useParts<OrText<Span>>(
    props,
    (text) => ({ text, value: parseSpan(text, fallback?.unit) }),
    ({ text, value }) => (value ? printSpan(value) : text),
  );
  if (!parts.value) {
    return <TextControl {...props} onChange={(text) => change({ text, value: text ? undefined : parseSpan('') })} />;
  }
  return (
    <SpanInputs
      input={inputProps(props)}
      label={props.label}
      placeholder={fallback?.amount}
      value={parts.value}
      onChange={(value) => change({ value })}
    />
  );
}

export function DateControl(props: ControlProps): ReactNode {
  const [parts, change] = useParts<OrText<Moment>>(
    props,
    (text) => ({ text, value: parseMoment(text) }),
    ({ text, value }) => (value ? printMoment(value) : text),
  );
  if (!parts.value) {
    return <TextControl {...props} onChange={(text) => change({ text, value: text ? undefined : parseMoment('') })} />;
  }
  return (
    <MomentInputs
      input={inputProps(props)}
      label={props.label}
      value={parts.value}
      onChange={(value) => change({ value })}
    />
  );
}

/** A task's date: fixed, or counted from its creation. */
export function DeadlineControl(props: ControlProps): ReactNode {
  const [{ kind, text }, change] = useParts(
    props,
    (value) => ({ kind: /^\s*\d{4}-/.test(value) ? 'date' : 'after', text: value }),
    (parts) => parts.text,
  );
  const inner = { ...props, value: text, onChange: (value: string) => change({ text: value }) };
  return (
    <div className={classes.stack}>
      {kind === 'date' ? <DateControl {...inner} /> : <DurationControl {...inner} unit="day" />}
      <NativeSelect
        size="xs"
        aria-label={t('countedHow', { label: props.label })}
        data={['after', 'date'].map((value) => ({ value, label: t('deadlineKind', { kind: value }) }))}
        value={kind}
        onChange={({ target }) => change({ kind: target.value, text: '' })}
      />
    </div>
  );
}
