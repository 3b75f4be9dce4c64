import { useCommands, useShortcuts } from '../../../shared/keyboard/registry.ts';
import { isSimple, type Ticks } from '../bulk/ticks.ts';
import { t } from '../messages.ts';
import { usePlace, useViews } from '../place.ts';
import type { List } from './use-list.ts';

const VIEW_KEYS = { mine: 'v m', groups: 'v g', parked: 'v p', operations: 'v o', done: 'v d', all: 'v a' };

export function useListKeys({ rows }: List, ticks: Ticks): void {
  const { openKey, open, select } = usePlace();
  const place = rows.findIndex(({ item }) => item.key === openKey);
  const current = rows[place];
  const group = t('title');
  const step = (candidates: typeof rows): void => {
    const row = candidates.find(({ isGone }) => !isGone);
    // Back should leave the list, not retrace every step through it.
    if (row) open(row.item.key, { replace: openKey !== undefined });
  };
  useShortcuts([
    { group, keys: 'j', label: t('openNext'), run: () => step(rows.slice(place + 1)) },
    { group, keys: 'k', label: t('openPrevious'), run: () => step(place < 0 ? rows : rows.slice(0, place).reverse()) },
    { group, keys: 'Escape', label: t('backToList'), enabled: openKey !== undefined, run: () => open(undefined) },
  ]);
  useCommands([
    {
      group,
      keys: 'x',
      label: t('tickOpen'),
      enabled: current !== undefined && isSimple(current),
      run: () => ticks.toggle(openKey ?? ''),
    },
    { group, keys: 'X', label: t('tickAllCommand'), enabled: rows.some(isSimple), run: ticks.tickAll },
    ...useViews().map((view) => ({
      group,
      keys: VIEW_KEYS[view],
      label: t('showView', { view: t(`view.${view}`) }),
      run: () => select({ view }),
    })),
  ]);
}
