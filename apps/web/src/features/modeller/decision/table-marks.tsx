import type { ReactNode } from 'react';
import { t } from './messages.ts';
import type { DecisionPlace } from './reading/places.ts';

const TABLE = '.decision-canvas .dmn-decision-table-container .tjs-table';

const rowAt = (rule: number): string => `${TABLE} > tbody > tr:nth-child(${rule})`;
const cellAt = ({ rule, column }: DecisionPlace): string =>
  `${rule ? rowAt(rule) : `${TABLE} > thead > tr`} > :nth-child(${column ?? 1}${column ? ' of [data-col-id]' : ''})`;

const styled = (selectors: string[], style: string): string =>
  selectors.length > 0 ? `${selectors.join(',')}{${style}}` : '';

/** Marks matched rules and faulty cells. dmn-js redraws its cells as it likes, so this is a style sheet and not classes. */
export function TableMarks({ matched, faulty }: { matched: number[]; faulty: DecisionPlace[] }): ReactNode {
  const cells = faulty.filter(({ rule, column }) => rule ?? column).map(cellAt);
  const sheet = [
    styled(
      matched.map((rule) => `${rowAt(rule)} > td`),
      'background-color: color-mix(in srgb, var(--app-success) 14%, var(--mantine-color-body)) !important',
    ),
    styled(
      matched.map((rule) => `${rowAt(rule)} > .rule-index::before`),
      `content: '✓ ' / ${JSON.stringify(t('matchedMark'))}; color: var(--app-success); font-weight: 700`,
    ),
    styled(cells, 'outline: 2px dashed var(--app-danger); outline-offset: -3px'),
  ];
  return <style>{sheet.join('')}</style>;
}
