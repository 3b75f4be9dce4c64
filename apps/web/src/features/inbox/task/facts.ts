import type { Column, TaskDetail } from '@millrace/api';
import { labelFor } from '@millrace/forms';
import { isSame } from './edits.ts';

export const labelOfPath = (path: string[]): string => path.map(labelFor).join(' › ');

/** "Order" and "Order ID" are alike, and so are "Amount (€)" and "Amount". "Net amount" and "Gross amount" are not. */
function areAlike(one: string, other: string): boolean {
  const [a, b] = [`${one.toLowerCase()} `, `${other.toLowerCase()} `];
  return a.startsWith(b) || b.startsWith(a);
}

/** The case's columns, and the evidence that neither they nor its title already show. */
export function factsOf({ title, columns, approval }: TaskDetail): Column[] {
  const evidence = approval?.evidence.map(({ name, value }) => ({ name: labelOfPath(name.split('.')), value })) ?? [];
  const isShown = ({ name, value }: Column): boolean =>
    (title !== null && value === title) ||
    columns.some((column) => areAlike(column.name, name) && isSame(column.value, value));
  return [...columns, ...evidence.filter((fact) => !isShown(fact))];
}
