import type { InboxItem } from '@millrace/api';
import { useState } from 'react';
import { toast } from '../../../shared/ui/toast.tsx';
import type { Row } from '../list/rows.ts';
import { t } from '../messages.ts';

/** As many as the server takes in one call. */
const MAX_TICKED = 100;

/** The rows that are to be decided together. */
export interface Ticks {
  items: InboxItem[];
  hasAll: boolean;
  has: (key: string) => boolean;
  toggle: (key: string) => void;
  tickAll: () => void;
  clear: () => void;
}

export const isSimple = ({ item, isGone }: Row): boolean => !isGone && item.answers.length > 0;

/** The labels of the answers that all of them have. */
export const commonAnswers = ([first, ...rest]: InboxItem[]): string[] =>
  (first?.answers ?? [])
    .map(({ label }) => label)
    .filter((label) => rest.every(({ answers }) => answers.some((answer) => answer.label === label)));

/** Ticks belong to one list: they do not follow to another, where they could not be seen. */
export function useTicks(rows: Row[], listIdentity: string): Ticks {
  const [ticked, setTicked] = useState({ listIdentity, keys: new Set<string>() });
  if (ticked.listIdentity !== listIdentity) setTicked({ listIdentity, keys: new Set() });
  const simple = rows.filter(isSimple).map(({ item }) => item);
  const items = simple.filter(({ key }) => ticked.keys.has(key));
  const keys = items.map(({ key }) => key);
  const set = (wanted: string[]): void => {
    if (wanted.length > MAX_TICKED) toast.info(t('tooManyTicked', { max: MAX_TICKED }));
    setTicked({ listIdentity, keys: new Set(wanted.slice(0, MAX_TICKED)) });
  };
  return {
    items,
    hasAll: items.length === Math.min(simple.length, MAX_TICKED),
    has: (key) => keys.includes(key),
    toggle: (key) => set(keys.includes(key) ? keys.filter((other) => other !== key) : [...keys, key]),
    tickAll: () => set(simple.map(({ key }) => key)),
    clear: () => set([]),
  };
}
