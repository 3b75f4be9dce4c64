import type { InboxSelection, InboxSort, InboxView } from '@millrace/api';

export const VIEWS = ['mine', 'groups', 'parked', 'operations', 'done', 'all'] as const satisfies InboxView[];
export const SORTS = ['priority', 'due', 'followUp', 'oldest', 'newest'] as const satisfies InboxSort[];
export const MAX_SEARCH_LENGTH = 200;

/** The part of the address after `?`. */
export type InboxSearch = Partial<InboxSelection>;

const oneOf = <Option>(options: readonly Option[], value: unknown): Option | undefined =>
  options.find((option) => option === value);

function textIn(value: unknown, maxLength: number): string | undefined {
  // The router reads `?text=981` as a number.
  const isText = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
  return (isText && String(value).slice(0, maxLength)) || undefined;
}

function wholeNumberIn(value: unknown, max: number): number | undefined {
  const number = Number(textIn(value, 10));
  return Number.isInteger(number) && number >= 0 && number <= max ? number : undefined;
}

/** Leaves out whatever the server would refuse, so that a mangled link still opens a list. */
export function readInboxSearch(search: Record<string, unknown>): InboxSearch {
  return {
    view: oneOf(VIEWS, search.view),
    text: textIn(search.text, MAX_SEARCH_LENGTH),
    sort: oneOf(SORTS, search.sort),
    workflowType: textIn(search.workflowType, 255),
    minPriority: wholeNumberIn(search.minPriority, 100),
    dueWithinHours: wholeNumberIn(search.dueWithinHours, 100_000),
    followUp: oneOf(['reached', 'later'] as const, search.followUp),
  };
}

/** Only open tasks have a priority and dates to sort and filter by. */
export const listsOpenTasks = (view: InboxView): boolean => view === 'mine' || view === 'groups' || view === 'all';

export const sortsOf = (view: InboxView): readonly [InboxSort, ...InboxSort[]] =>
  view === 'done' ? ['newest', 'oldest'] : listsOpenTasks(view) ? SORTS : ['oldest', 'newest'];

/** What the address asks for, without what its view has no use for. */
export function selectionOf(search: InboxSearch): InboxSelection {
  const { view = 'mine', text, sort, workflowType, minPriority, dueWithinHours, followUp } = search;
  const common = { view, text, sort: oneOf(sortsOf(view), sort), workflowType };
  return listsOpenTasks(view) ? { ...common, minPriority, dueWithinHours, followUp } : common;
}

export const isNarrowed = ({ view: _view, sort: _sort, ...filters }: InboxSelection): boolean =>
  Object.values(filters).some((value) => value !== undefined);

export const identityOf = (selection: InboxSelection): string => JSON.stringify(selectionOf(selection));
