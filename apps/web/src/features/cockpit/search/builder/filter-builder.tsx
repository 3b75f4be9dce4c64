import { Button, NativeSelect } from '@mantine/core';
import type { FilterOutline } from '@millrace/api';
import { Plus, X } from 'lucide-react';
import { useRef, useState, type ReactNode } from 'react';
import { useCommands } from '../../../../shared/keyboard/registry.ts';
import { toast } from '../../../../shared/ui/toast.tsx';
import { useFields } from '../api.ts';
import { t } from '../messages.ts';
import { useSelection } from '../selection.ts';
import classes from './builder.module.css';
import { ConditionDialog } from './condition-dialog.tsx';
import { blankDraft, draftOf, joined, processIn, withTerm, type Draft } from './draft.ts';
import { sentenceOf, useKnown } from './words.ts';

interface FilterBuilderProps {
  outline: FilterOutline;
  /** The outline is still that of the filter before, so a change to it would undo the last one. */
  isStale: boolean;
}

/** A chip for each outermost term of the filter. One that is no plain comparison is shown as it was written. */
export function FilterBuilder({ outline, isStale }: FilterBuilderProps): ReactNode {
  const [, select] = useSelection();
  const { data: fields = [], error, refetch } = useFields();
  const known = useKnown(outline, fields);
  const [editing, setEditing] = useState<{ index: number; draft: Draft }>();
  const adder = useRef<HTMLButtonElement>(null);
  const { terms, joinedBy } = outline;

  const add = (): void => {
    const field = fields.find(({ name }) => name === (processIn(outline) ? 'status' : 'workflowType'));
    if (field) return setEditing({ index: terms.length, draft: blankDraft(field) });
    if (error) toast.failed(error);
    void refetch();
  };
  useCommands([{ group: t('title'), label: t('addCondition'), keys: 'f', run: add, enabled: !isStale }]);
  const pressing = (act: () => void): object => ({ 'aria-disabled': isStale, onClick: isStale ? undefined : act });

  const chips = terms.map(({ text, comparison }, index) => {
    const field = fields.find(({ name }) => name === comparison?.field);
    const draft = comparison && field && draftOf(comparison, field);
    const words = draft ? sentenceOf(draft, known(field)) : text;
    const remove = (): void => {
      adder.current?.focus();
      select({ filter: withTerm(outline, index) });
    };
    return (
      // oxlint-disable-next-line react/no-array-index-key -- a chip that is changed keeps the focus
      <li key={index} className={classes.chip}>
        {draft ? (
          <button type="button" title={text} {...pressing(() => setEditing({ index, draft }))}>
            {words}
          </button>
        ) : (
          <code title={text}>{text}</code>
        )}
        <button type="button" aria-label={t('removeCondition', { condition: words })} {...pressing(remove)}>
          <X size={12} aria-hidden />
        </button>
      </li>
    );
  });

  return (
    <>
      {terms.length > 1 && (
        <NativeSelect
          size="xs"
          aria-label={t('joinedBy')}
          data={(['AND', 'OR'] as const).map((value) => ({ value, label: t(value) }))}
          value={joinedBy}
          onChange={(event) => isStale || select({ filter: joined(outline, event.currentTarget.value) })}
        />
      )}
      {terms.length > 0 && (
        <ul className={classes.chips} aria-label={t('conditions')}>
          {chips}
        </ul>
      )}
      <Button
        ref={adder}
        variant="subtle"
        size="xs"
        px={8}
        leftSection={<Plus size={14} aria-hidden />}
        {...pressing(add)}
        aria-disabled={isStale || (fields.length === 0 && !error)}
      >
        {t('addCondition')}
      </Button>
      {editing && (
        <ConditionDialog
          fields={fields}
          known={known}
          initial={editing.draft}
          isNew={editing.index === terms.length}
          apply={(text) => select({ filter: withTerm(outline, editing.index, text) })}
          close={() => setEditing(undefined)}
        />
      )}
    </>
  );
}
