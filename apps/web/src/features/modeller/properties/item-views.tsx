import { ActionIcon, Button } from '@mantine/core';
import { ArrowUp, Plus, X } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { FieldView } from './field-view.tsx';
import { FileLinkView } from './file-link.tsx';
import { focusIn } from './focus.ts';
import { helpOf, labelOf } from './labels.ts';
import { t } from './messages.ts';
import { keyOf, usePanel } from './panel-context.ts';
import { ProblemNotes } from './problem-notes.tsx';
import classes from './properties.module.css';
import type { Item, List, Row } from './settings/items.ts';
import type { Editor } from './settings/place.ts';

interface RowProps {
  row: Row;
  title: string;
  elementId?: string;
  run: (change: (editor: Editor) => void) => void;
}

function RowView({ row: { element, items, moveUp, remove }, title, elementId, run }: RowProps): ReactNode {
  return (
    <fieldset className={classes.row} aria-label={title}>
      <div className={classes.rowHead}>
        <span>{title}</span>
        {moveUp && (
          <ActionIcon
            variant="subtle"
            color="gray"
            size={24}
            aria-label={t('moveUp', { row: title })}
            onClick={() => run(moveUp)}
          >
            <ArrowUp size={14} />
          </ActionIcon>
        )}
        {remove && (
          <ActionIcon
            variant="subtle"
            color="gray"
            size={24}
            aria-label={t('remove', { row: title })}
            onClick={() => run(remove)}
          >
            <X size={14} />
          </ActionIcon>
        )}
      </div>
      <Items items={items} elementId={element.$instanceOf('bpmn:SequenceFlow') ? element.id : elementId} />
    </fieldset>
  );
}

function ListView({ list, elementId }: { list: List; elementId?: string }): ReactNode {
  const { shown, edits, problems, wanted } = usePanel();
  const { key, rows, add } = list;
  const box = useRef<HTMLDivElement>(null);
  const help = helpOf(key);

  const run: RowProps['run'] = (change) => {
    const section = box.current?.closest('section');
    flushSync(() => edits.run(shown, change));
    // The button that was pressed may be gone.
    if (document.activeElement === document.body) (box.current ?? section)?.focus();
  };
  const addRow = (change: (editor: Editor) => void): void => {
    run(change);
    focusIn([...(box.current?.querySelectorAll(':scope > fieldset') ?? [])].at(-1));
  };

  return (
    <div ref={box} className={classes.list} tabIndex={-1} data-wanted={wanted === list || undefined}>
      <div>
        <div className={classes.listTitle}>{labelOf(key)}</div>
        {help && <p className={classes.dimmed}>{help}</p>}
        <ProblemNotes at={key} problems={problems.get(list)} />
      </div>
      {rows.map((row, index) => (
        <RowView
          key={keyOf(row.element)}
          {...{ row, elementId, run }}
          title={row.title ?? t('row', { list: key, number: index + 1 })}
        />
      ))}
      {add && (
        <Button size="compact-xs" variant="default" leftSection={<Plus size={12} />} onClick={() => addRow(add)}>
          {t('add', { list: key })}
        </Button>
      )}
    </div>
  );
}

/** Items with a key each that holds while others come and go. */
export function keyed<Value>(values: Value[], nameOf: (value: Value) => string): [string, Value][] {
  const seen = new Map<string, number>();
  return values.map((value) => {
    const name = nameOf(value);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return [`${name} ${seen.get(name)}`, value];
  });
}

export function Items({ items, elementId }: { items: Item[]; elementId?: string }): ReactNode {
  // By label, since one field may be kept in either of two attributes.
  return keyed(items, (item) => ('key' in item ? labelOf(item.key) : item.kind)).map(([key, item]) => {
    if (item.kind === 'field') return <FieldView key={key} field={item} elementId={elementId} />;
    if (item.kind === 'list') return <ListView key={key} list={item} elementId={elementId} />;
    if (item.kind === 'link') return <FileLinkView key={key} link={item} />;
    return (
      <p key={key} className={classes.note}>
        {item.text}
      </p>
    );
  });
}
