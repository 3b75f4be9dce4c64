import { ActionIcon, Checkbox, Menu, Textarea, TextInput } from '@mantine/core';
import type { Json } from '@millrace/api';
import { isObject } from '@millrace/forms';
import { Check, Ellipsis } from 'lucide-react';
import { useEffect, useEffectEvent, useId, useState, type ReactNode } from 'react';
import { t } from './messages.ts';
import { typedNumber } from './typed-number.ts';

export type ReportValidity = (id: string, isValid: boolean) => void;

const KINDS = ['string', 'number', 'boolean', 'object', 'list', 'null'] as const;
type Kind = (typeof KINDS)[number];

const kindOf = (value: Json): string => (value === null ? 'null' : Array.isArray(value) ? 'list' : typeof value);

/** Keeps what it can, so that the text "42" is mended by making it a number. */
function asKind(value: Json, kind: Kind): Json {
  const text = typeof value === 'object' ? '' : String(value);
  const number = typedNumber(text);
  const converted = {
    string: text,
    number: typeof number === 'number' ? number : 0,
    boolean: text === 'true',
    object: {},
    list: text ? [value] : [],
    null: null,
  };
  return kindOf(value) === kind ? value : converted[kind];
}

export function emptyLike(value: Json): Json {
  if (isObject(value)) return Object.fromEntries(Object.entries(value).map(([name, part]) => [name, emptyLike(part)]));
  return asKind(null, KINDS.find((kind) => kind === kindOf(value)) ?? 'null');
}

interface InputProps<Value> {
  label: string;
  value: Value;
  onChange: (value: Json) => void;
  report: ReportValidity;
}

export function ScalarInput({
  label,
  value,
  onChange,
  report,
}: InputProps<null | boolean | number | string>): ReactNode {
  if (typeof value === 'number') return <NumberInput label={label} value={value} onChange={onChange} report={report} />;
  if (typeof value === 'boolean') {
    return <Checkbox label={label} checked={value} onChange={(event) => onChange(event.currentTarget.checked)} />;
  }
  return (
    <Textarea
      autosize
      maxRows={8}
      label={label}
      value={value ?? ''}
      placeholder={value === null ? t('kind', { kind: 'null' }) : undefined}
      spellCheck={false}
      onChange={(event) => onChange(event.currentTarget.value)}
      // A stray line break in an account number would be hard to see. Shift and Enter makes one.
      onKeyDown={(event) =>
        event.key === 'Enter' && !event.shiftKey && !value?.includes('\n') && event.preventDefault()
      }
    />
  );
}

function NumberInput({ label, value, onChange, report }: InputProps<number>): ReactNode {
  const [typed, setTyped] = useState({ text: String(value), value });
  const text = typed.value === value ? typed.text : String(value);
  const read = text === String(value) ? value : typedNumber(text);
  const [id, isValid] = [useId(), typeof read === 'number'];
  const tell = useEffectEvent((verdict: boolean) => report(id, verdict));
  useEffect(() => {
    tell(isValid);
    return () => tell(true);
  }, [isValid]);
  const enter = (next: string): void => {
    const number = typedNumber(next);
    setTyped({ text: next, value: typeof number === 'number' ? number : value });
    if (typeof number === 'number') onChange(number);
  };
  return (
    <TextInput
      // The browser then refuses to submit a form around it.
      ref={(input) => input?.setCustomValidity(typeof read === 'number' ? '' : t(read))}
      label={label}
      value={text}
      error={typeof read !== 'number' && t(read)}
      onChange={(event) => enter(event.currentTarget.value)}
    />
  );
}

export function KindMenu({
  label,
  value,
  onChange,
  onRemove,
}: Omit<InputProps<Json>, 'report'> & { onRemove?: () => void }): ReactNode {
  return (
    <Menu position="bottom-end">
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" aria-label={t('more', { name: label })}>
          <Ellipsis size={16} aria-hidden />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{t('kindOf', { name: label })}</Menu.Label>
        {KINDS.map((kind) => (
          <Menu.Item
            key={kind}
            rightSection={kindOf(value) === kind && <Check size={14} aria-label={t('current')} />}
            onClick={() => onChange(asKind(value, kind))}
          >
            {t('kind', { kind })}
          </Menu.Item>
        ))}
        {onRemove && (
          <>
            <Menu.Divider />
            <Menu.Item color="red" onClick={onRemove}>
              {t('removeItem', { name: label })}
            </Menu.Item>
          </>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}
