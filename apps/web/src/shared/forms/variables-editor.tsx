import { Button, Group, Text, TextInput } from '@mantine/core';
import type { Json, Variables } from '@millrace/api';
import { isObject, isSame, labelFor } from '@millrace/forms';
import { Plus } from 'lucide-react';
import { useCallback, useRef, useState, type ReactNode } from 'react';
import { t } from './messages.ts';
import { emptyLike, KindMenu, type ReportValidity, ScalarInput } from './scalar-input.tsx';
import classes from './values.module.css';

const FIRST_ITEMS = 20;

interface VariablesEditorProps {
  value: Variables;
  onChange: (value: Variables) => void;
  /** While a number is half typed, `value` still has the last one that was whole. */
  onValidChange?: (isValid: boolean) => void;
  /** Whether new variables may be added. */
  canAdd?: boolean;
  canRemove?: boolean;
  /** In place of "There are no variables". */
  emptyText?: string;
}

/** The variables that are new or different, whole. */
export const changedVariables = (before: Variables, after: Variables): Variables =>
  Object.fromEntries(
    Object.entries(after).filter(([name, value]) => !Object.hasOwn(before, name) || !isSame(before[name], value)),
  );

/** Corrects variables in inputs that keep each value's type. A variable can be emptied, but not removed, unless `canRemove`. */
export function VariablesEditor({
  value,
  onChange,
  onValidChange,
  canAdd = true,
  canRemove,
  emptyText = t('noVariables'),
}: VariablesEditorProps): ReactNode {
  const invalid = useRef(new Set<string>());
  const report = useCallback<ReportValidity>(
    (id, isValid) => {
      const before = invalid.current.size === 0;
      invalid.current[isValid ? 'delete' : 'add'](id);
      if (before !== (invalid.current.size === 0)) onValidChange?.(!before);
    },
    [onValidChange],
  );
  return (
    <div className={classes.editor}>
      {Object.keys(value).length === 0 && (
        <Text size="sm" c="dimmed">
          {emptyText}
        </Text>
      )}
      <Entries value={value} onChange={onChange} report={report} canRemove={canRemove} />
      {canAdd && <NewEntry label={t('addVariable')} value={value} onChange={onChange} />}
    </div>
  );
}

interface PartProps<Value> {
  value: Value;
  onChange: (value: Value) => void;
  report: ReportValidity;
}

function Entries({ value, onChange, report, canRemove }: PartProps<Variables> & { canRemove?: boolean }): ReactNode {
  const without = (name: string): Variables =>
    Object.fromEntries(Object.entries(value).filter(([key]) => key !== name));
  return (
    <Shortened
      parts={Object.entries(value)}
      draw={([name, part]) => (
        <Part
          key={name}
          label={labelFor(name)}
          value={part}
          report={report}
          onChange={(next) => onChange({ ...value, [name]: next })}
          onRemove={canRemove ? () => onChange(without(name)) : undefined}
        />
      )}
    />
  );
}

/** What is added later is always drawn. */
function Shortened<Item>({
  parts,
  draw,
}: {
  parts: Item[];
  draw: (part: Item, index: number) => ReactNode;
}): ReactNode {
  const [shortAt, setShortAt] = useState(parts.length > FIRST_ITEMS ? parts.length : undefined);
  const isShort = shortAt !== undefined && parts.length <= shortAt && parts.length > FIRST_ITEMS;
  return (
    <>
      {(isShort ? parts.slice(0, FIRST_ITEMS) : parts).map(draw)}
      {isShort && (
        <Button variant="subtle" size="compact-sm" className={classes.add} onClick={() => setShortAt(undefined)}>
          {t('showAll', { count: parts.length })}
        </Button>
      )}
    </>
  );
}

function Part({
  label,
  value,
  onChange,
  onRemove,
  report,
}: PartProps<Json> & { label: string; onRemove?: () => void }): ReactNode {
  const menu = <KindMenu label={label} value={value} onChange={onChange} onRemove={onRemove} />;
  if (value === null || typeof value !== 'object') {
    return (
      <div className={classes.scalar}>
        <ScalarInput label={label} value={value} onChange={onChange} report={report} />
        {menu}
      </div>
    );
  }
  return (
    <fieldset className={classes.group}>
      <legend>{label}</legend>
      <span className={classes.groupMenu}>{menu}</span>
      {isObject(value) ? (
        <>
          <Entries value={value} onChange={onChange} report={report} canRemove />
          <NewEntry label={t('addEntry', { name: label })} value={value} onChange={onChange} />
        </>
      ) : (
        <>
          <Shortened
            parts={value}
            draw={(item, index) => (
              <Part
                key={index}
                label={t('item', { name: label, position: index + 1 })}
                value={item}
                report={report}
                onChange={(next) => onChange(value.with(index, next))}
                onRemove={() => onChange(value.toSpliced(index, 1))}
              />
            )}
          />
          <AddButton
            label={t('addItem', { name: label })}
            onClick={() => onChange([...value, emptyLike(value.at(-1) ?? '')])}
          />
        </>
      )}
    </fieldset>
  );
}

const AddButton = ({ label, onClick }: { label: string; onClick: () => void }): ReactNode => (
  <Button
    variant="subtle"
    size="compact-sm"
    className={classes.add}
    leftSection={<Plus size={14} aria-hidden />}
    onClick={onClick}
  >
    {label}
  </Button>
);

function NewEntry({ label, value, onChange }: Omit<PartProps<Variables>, 'report'> & { label: string }): ReactNode {
  const [typed, setTyped] = useState<string>();
  const focus = useCallback((input: HTMLInputElement | null) => input?.focus(), []);
  if (typed === undefined) return <AddButton label={label} onClick={() => setTyped('')} />;
  const name = typed.trim();
  const isTaken = Object.hasOwn(value, name);
  const add = (): void => {
    if (isTaken) return;
    if (name !== '') onChange({ ...value, [name]: '' });
    setTyped(undefined);
  };
  return (
    <Group gap="xs" align="start" wrap="nowrap">
      <TextInput
        ref={focus}
        flex={1}
        aria-label={t('newName')}
        placeholder={t('newName')}
        value={typed}
        error={isTaken && t('nameTaken')}
        onChange={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter') return;
          // It would submit the form around the editor.
          event.preventDefault();
          add();
        }}
      />
      <Button variant="default" onClick={add}>
        {t('add')}
      </Button>
    </Group>
  );
}
