import { VisuallyHidden } from '@mantine/core';
import { useRef, type ReactNode } from 'react';
import { useShortcuts } from '../keyboard/registry.ts';
import { t } from '../messages.ts';
import classes from './table.module.css';

export const tableClasses = classes;

interface TableProps {
  label: string;
  /** One without a title holds the row's buttons. */
  columns: { title?: string; width?: string }[];
  /** Of several tables on a page, only one can have `j` and `k`. */
  hasKeys?: boolean;
  children: ReactNode;
}

/** `j` and `k` move the focus to the first link or button of the next and the previous row. */
export function Table({ label, columns, hasKeys = true, children }: TableProps): ReactNode {
  const body = useRef<HTMLTableSectionElement>(null);
  const move = (by: number): void => {
    const rows = [...(body.current?.rows ?? [])];
    const at = rows.findIndex((row) => row.contains(document.activeElement));
    rows[Math.max(0, at + by)]?.querySelector<HTMLElement>('a, button')?.focus();
  };
  const shortcuts = [
    { keys: 'j', label: t('nextRow'), group: t('lists'), run: () => move(1) },
    { keys: 'k', label: t('previousRow'), group: t('lists'), run: () => move(-1) },
  ];
  useShortcuts(hasKeys ? shortcuts : []);
  return (
    <table className={classes.table} aria-label={label}>
      <thead>
        <tr>
          {columns.map(({ title = '', width }) => (
            <th key={title} scope="col" style={{ width }}>
              {title || <VisuallyHidden>{t('actions')}</VisuallyHidden>}
            </th>
          ))}
        </tr>
      </thead>
      <tbody ref={body}>{children}</tbody>
    </table>
  );
}
