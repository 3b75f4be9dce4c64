import type { InboxCounts, InboxSelection } from '@millrace/api';
import { t } from '../messages.ts';
import { listsOpenTasks } from '../selection.ts';
import { levelOf, PRIORITIES } from '../words.ts';

type FilterName = 'workflowType' | 'minPriority' | 'dueWithinHours' | 'followUp';

export interface Filter {
  name: FilterName;
  /** The one in the address is among them, even if it is none of the usual ones. */
  options: { label: string; isOn: boolean; toggled: InboxSelection }[];
}

function filter<Name extends FilterName>(
  selection: InboxSelection,
  name: Name,
  usual: NonNullable<InboxSelection[Name]>[],
  labelOf: (value: NonNullable<InboxSelection[Name]>) => string,
): Filter {
  const current = selection[name];
  const values = current === undefined || usual.includes(current) ? usual : [...usual, current];
  const options = values.map((value) => ({
    label: labelOf(value),
    isOn: value === current,
    toggled: { ...selection, [name]: value === current ? undefined : value },
  }));
  return { name, options };
}

export function filtersOf(selection: InboxSelection, processes: InboxCounts['processes'] = []): Filter[] {
  const names = new Map(processes.map(({ workflowType, name }) => [workflowType, name]));
  const byProcess = filter(selection, 'workflowType', [...names.keys()], (type) => names.get(type) ?? type);
  const byUrgency = [
    filter(selection, 'minPriority', [PRIORITIES.urgent, PRIORITIES.high], (priority) =>
      t('minPriority', { level: PRIORITIES[levelOf(priority)] === priority ? levelOf(priority) : 'other', priority }),
    ),
    filter(selection, 'dueWithinHours', [0, 24, 168], (hours) => t('dueWithin', { hours })),
    filter(selection, 'followUp', ['reached', 'later'], (when) => t(`followUp.${when}`)),
  ];
  return [...(listsOpenTasks(selection.view) ? byUrgency : []), byProcess].filter(({ options }) => options.length > 0);
}
