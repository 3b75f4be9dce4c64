import { Anchor } from '@mantine/core';
import type { Json, Variables } from '@millrace/api';
import { isObject, labelFor } from '@millrace/forms';
import { useState, type ReactNode } from 'react';
import { t } from './messages.ts';
import { plainWords } from './plain-words.ts';
import classes from './values.module.css';

const FIRST_ITEMS = 20;
const MAX_COLUMNS = 5;
const MAX_DEPTH = 6;

interface ValueProps {
  value: Json | undefined;
  /** Of the variable, which may say how a number is written. */
  name?: string;
  depth?: number;
}

/** Any JSON, for someone who has never seen JSON. */
export function Value({ value = null, name, depth = 0 }: ValueProps): ReactNode {
  const [isWhole, setWhole] = useState(false);
  const count = typeof value === 'object' && value !== null ? Object.keys(value).length : 0;
  if (count === 0 || depth >= MAX_DEPTH) {
    return (
      <span
        className={classes.text}
        title={typeof value === 'string' && plainWords(value) !== value ? value : undefined}
      >
        {plainWords(value, { name })}
      </span>
    );
  }
  const end = isWhole ? count : FIRST_ITEMS;
  return (
    <>
      {Array.isArray(value) && <Items items={value.slice(0, end)} name={name} depth={depth + 1} />}
      {isObject(value) && (
        <dl className={classes.entries}>
          {Object.entries(value)
            .slice(0, end)
            .map(([key, part]) => (
              <div key={key} data-nested={(typeof part === 'object' && part !== null) || undefined}>
                <dt title={key}>{labelFor(key)}</dt>
                <dd>
                  <Value value={part} name={key} depth={depth + 1} />
                </dd>
              </div>
            ))}
        </dl>
      )}
      {count > end && (
        <Anchor component="button" type="button" size="sm" onClick={() => setWhole(true)}>
          {t('showAll', { count })}
        </Anchor>
      )}
    </>
  );
}

const isFlat = (item: Json): item is Variables =>
  isObject(item) && Object.values(item).every((part) => part === null || typeof part !== 'object');

function Items({ items, name, depth }: { items: Json[]; name: string | undefined; depth: number }): ReactNode {
  const rows = items.filter(isFlat);
  const columns = [...new Set(rows.flatMap((row) => Object.keys(row)))];
  if (rows.length < items.length || columns.length === 0 || columns.length > MAX_COLUMNS) {
    return (
      <ol className={classes.items}>
        {items.map((item, index) => (
          <li key={index}>
            <Value value={item} name={name} depth={depth} />
          </li>
        ))}
      </ol>
    );
  }
  return (
    <table className={classes.table}>
      <thead>
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col">
              {labelFor(column)}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, index) => (
          <tr key={index}>
            {columns.map((column) => (
              <td key={column}>
                <Value value={Object.hasOwn(row, column) ? row[column] : null} name={column} />
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
