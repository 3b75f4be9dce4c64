import type { AlertCondition } from '@millrace/api';
import type { Sql } from '../../database/sql.ts';
import { toRfc3339 } from '../../time/clock.ts';

export type ConditionOf<Type extends AlertCondition['type']> = Extract<AlertCondition, { type: Type }>;

/** What one check looks at. */
export interface Scene {
  sql: Sql;
  namespaceId: number;
  now: number;
}

export const ago = ({ now }: Scene, ms: number): string => toRfc3339(Math.max(0, now - ms));

export const counted = (count: number, noun: string): string =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const hasOrHave = (count: number): string => (count === 1 ? 'has' : 'have');
