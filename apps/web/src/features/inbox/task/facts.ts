import type { Column, TaskDetail } from '@millrace/api';
import { labelFor } from '@millrace/forms';
import { isSame } from './edits.ts';

export const labelOfPath = (path: string[]): string => path.map(labelFor).join(' › ');

/** The case's columns, and the evidence that neither they nor its title already show. */
export function factsOf({ title, columns, approval }: TaskDetail): Column[] {
  const evidence = approval?.evidence.map(({ name, value }) => ({ name: labelOfPath(name.split('.')), value })) ?? [];
  const isColumn = ({ name, value }: Column): boolean =>
    columns.some((column) => column.name.toLowerCase() === name.toLowerCase() && isSame(column.value, value));
  return [...columns, ...evidence.filter((fact) => !isColumn(fact) && (!title || fact.value !== title))];
}
