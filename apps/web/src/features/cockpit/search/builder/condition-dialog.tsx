import { Code, NativeSelect, Text } from '@mantine/core';
import type { SearchField } from '@millrace/api';
import { useState, type ReactNode } from 'react';
import { FormDialog } from '../../../../shared/ui/dialog.tsx';
import { api } from '../api.ts';
import { fieldLabel, t } from '../messages.ts';
import classes from './builder.module.css';
import { blankDraft, isComplete, operatorsFor, textOf, withOperator, type Draft, type Operator } from './draft.ts';
import { ValueInputs } from './value-inputs.tsx';
import type { Known } from './words.ts';

const GROUPS = [
  ['single', 'ofInstance'],
  ['attribute', 'attributes'],
  ['list', 'ofParts'],
] as const;

interface ConditionDialogProps {
  fields: SearchField[];
  known: Known;
  initial: Draft;
  isNew: boolean;
  apply: (text: string) => void;
  close: () => void;
}

function hintFor({ kind, name }: SearchField, operator: Operator): string | undefined {
  if (kind === 'list') return t('listHint');
  const mayLack = kind === 'attribute' || ['outcome', 'closeTime', 'duration', 'target', 'targetTime'].includes(name);
  return mayLack && /^(?:!=|NOT )/.test(operator) ? t('nullHint') : undefined;
}

export function ConditionDialog({ fields, known, initial, isNew, apply, close }: ConditionDialogProps): ReactNode {
  const [draft, setDraft] = useState(initial);
  const field = fields.find(({ name }) => name === draft.field);
  if (!field) return null;
  const groups = GROUPS.map(([kind, label]) => ({
    group: t(label),
    items: fields.filter((one) => one.kind === kind).map(({ name }) => ({ value: name, label: fieldLabel(name) })),
  }));
  // A filter that was typed may hold an operator that is not offered.
  const operators = [...new Set([...operatorsFor(draft.type, field), draft.operator])];
  const submit = async (): Promise<void> => {
    const filter = textOf(draft);
    await api('checkFilter', { body: { filter } });
    apply(filter);
  };
  return (
    <FormDialog
      title={t(isNew ? 'addCondition' : 'changeCondition')}
      action={t(isNew ? 'add' : 'apply')}
      isReady={isComplete(draft)}
      submit={submit}
      close={close}
    >
      <NativeSelect
        data-autofocus
        label={t('field')}
        data={groups.filter(({ items }) => items.length > 0)}
        value={draft.field}
        onChange={(event) => setDraft(blankDraft(fields.find(({ name }) => name === event.target.value) ?? field))}
      />
      <NativeSelect
        label={t('comparison')}
        description={hintFor(field, draft.operator)}
        inputWrapperOrder={['label', 'input', 'description']}
        data={operators.map((value) => ({ value, label: t(`operator.${value}`, { type: draft.type }) }))}
        value={draft.operator}
        onChange={(event) => setDraft(withOperator(draft, event.target.value as Operator, field))}
      />
      <ValueInputs
        key={draft.field}
        draft={draft}
        field={field}
        known={known(field)}
        change={(values) => setDraft({ ...draft, values })}
      />
      <Text size="sm" c="dimmed" className={classes.preview}>
        {t('writtenAs')} <Code>{textOf(draft)}</Code>
      </Text>
    </FormDialog>
  );
}
