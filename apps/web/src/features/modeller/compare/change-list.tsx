import { Anchor, Button } from '@mantine/core';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { ChangeMark } from './change-mark.tsx';
import type { Change, ChangeKind, Detail } from './changes.ts';
import classes from './comparison.module.css';
import { t } from './messages.ts';
import { isLong, piecesOf } from './sentences.ts';

const PAGE = 100;

export interface Selection {
  selected: Change | undefined;
  /** Absent where there is no diagram to show a change on. */
  onSelect?: (change: Change) => void;
}

function DetailLine({ detail, kind }: { detail: Detail; kind: ChangeKind }): ReactNode {
  const [isWhole, setWhole] = useState(false);
  return (
    <li>
      {piecesOf(detail, kind, isWhole).map(({ text, side }, index) => (
        <span key={index} className={side && classes.value} data-side={kind === 'changed' ? side : undefined}>
          {text}
        </span>
      ))}
      {isLong(detail) && !isWhole && (
        <Anchor component="button" size="xs" ml={6} onClick={() => setWhole(true)}>
          {t('showWhole')}
        </Anchor>
      )}
    </li>
  );
}

function Item({ change, selected, onSelect }: Selection & { change: Change }): ReactNode {
  const { kind, title, type, details, shownAt } = change;
  const ref = useRef<HTMLLIElement>(null);
  const isSelected = selected === change;
  useEffect(() => {
    if (isSelected) ref.current?.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);
  const heading = (
    <>
      <span className={classes.title}>{title}</span> <span className={classes.type}>{t('ofType', { kind, type })}</span>
    </>
  );
  return (
    <li ref={ref} className={classes.change} data-selected={isSelected || undefined}>
      <ChangeMark kind={kind} />
      {onSelect && shownAt.before.length + shownAt.after.length > 0 ? (
        <button type="button" className={classes.show} aria-current={isSelected} onClick={() => onSelect(change)}>
          {heading}
        </button>
      ) : (
        <div>{heading}</div>
      )}
      {details.length > 0 && (
        <ul className={classes.details}>
          {details.map((detail, index) => (
            <DetailLine key={index} detail={detail} kind={kind} />
          ))}
        </ul>
      )}
    </li>
  );
}

export function ChangeList({ changes, ...selection }: Selection & { changes: Change[] }): ReactNode {
  const [wanted, setWanted] = useState(PAGE);
  const count = Math.max(wanted, changes.findIndex((change) => change === selection.selected) + 1);
  if (changes.length === 0) return null;
  return (
    <>
      <ul className={classes.list}>
        {changes.slice(0, count).map((change, index) => (
          <Item key={index} change={change} {...selection} />
        ))}
      </ul>
      {changes.length > count && (
        <Button variant="subtle" size="xs" m={8} onClick={() => setWanted(count + PAGE * 4)}>
          {t('showMore', { count: Math.min(changes.length - count, PAGE * 4) })}
        </Button>
      )}
    </>
  );
}

/** A list that is drawn only once it is opened. */
export function FoldedList({ label, ...list }: Selection & { label: string; changes: Change[] }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  if (list.changes.length === 0) return null;
  return (
    <details className={classes.folded} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{label}</summary>
      {isOpen && <ChangeList {...list} />}
    </details>
  );
}
