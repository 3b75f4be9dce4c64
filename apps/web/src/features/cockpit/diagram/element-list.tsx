import type { DiagramElement } from '@millrace/api';
import type { ReactNode } from 'react';
import { Badge } from '../../../shared/case/diagram/toolbar.tsx';
import { t as caseWords } from '../../../shared/case/messages.ts';
import classes from './diagram.module.css';
import { t } from './messages.ts';
import type { NameOf } from './names.ts';
import type { DiagramProps } from './props.ts';

interface Listing extends DiagramProps {
  elements: DiagramElement[];
  nameOf: NameOf;
}

/** Selects from the keyboard. */
export function ElementPicker({ elements, nameOf, label, selected, onSelect }: Listing): ReactNode {
  const uses = new Map<string, number>();
  for (const { id } of elements) uses.set(nameOf(id), (uses.get(nameOf(id)) ?? 0) + 1);
  return (
    <select
      className={classes.picker}
      aria-label={label ? t('selectIn', { label }) : t('select')}
      value={selected ?? ''}
      onChange={({ target }) => onSelect?.(target.value || undefined)}
    >
      <option value="">{t('none')}</option>
      {elements.map(({ id }) => (
        <option key={id} value={id}>
          {uses.get(nameOf(id)) === 1 ? nameOf(id) : t('namedTwice', { name: nameOf(id), id })}
        </option>
      ))}
    </select>
  );
}

/** The drawing in words: for screen readers, and for everyone where there is no drawing. */
export function ElementList(props: Listing & { selectable?: ReadonlySet<string> }): ReactNode {
  const { elements, nameOf, markers, overlays = [], selectable, selected, onSelect } = props;
  return (
    <ul className={classes.list}>
      {elements.map(({ id }) => {
        const mark = markers?.get(id);
        return (
          <li key={id}>
            {mark && <Badge mark={mark} />}
            {selectable?.has(id) ? (
              <button type="button" aria-pressed={id === selected} onClick={() => onSelect?.(id)}>
                {nameOf(id)}
              </button>
            ) : (
              nameOf(id)
            )}{' '}
            {mark && <small>{caseWords('mark', { mark })}</small>}
            {overlays.map(({ elementId, corner, content }) => elementId === id && <span key={corner}>{content}</span>)}
          </li>
        );
      })}
    </ul>
  );
}
