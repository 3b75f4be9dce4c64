import type { FilterOutline, SearchField } from '@millrace/api';
import { useQuery } from '@tanstack/react-query';
import { formatDateTime, formatList, formatValue } from '../../../../shared/i18n/format.ts';
import { diagramQuery } from '../../diagram/use-diagram.ts';
import { fieldLabel, t } from '../messages.ts';
import { arityOf, processIn, type Draft, type Value } from './draft.ts';

const MAX_LISTED = 3;

/** The values that a field is known to have, each with what people call it. */
export type Known = (field: SearchField) => Map<string, string>;

/** Steps are known once the filter names a process. */
export function useKnown(outline: FilterOutline, fields: SearchField[]): Known {
  const definition = processIn(outline);
  const isDeployed = fields.some(({ suggestions }) =>
    suggestions?.some(({ value }) => value === definition?.processId),
  );
  const { data: diagram } = useQuery({ ...diagramQuery(definition ?? { processId: '' }), enabled: isDeployed });
  const steps = (diagram?.elements ?? []).filter(({ tag }) =>
    /task$|event$|process$|activity$|transaction$/i.test(tag),
  );
  return ({ name, choices, suggestions = [] }) => {
    if (['activeElement', 'incidentElement'].includes(name))
      return new Map(steps.map((step) => [step.id, step.name ?? step.id]));
    if (!choices) return new Map(suggestions.map(({ value, name: label }) => [value, label ?? value]));
    return new Map(choices.map((state) => [state, t(name === 'target' ? 'target' : 'state', { state })]));
  };
}

/** As in "Status is one of Cancelled, Terminated". */
export function sentenceOf({ field, type, operator, values }: Draft, known: Map<string, string>): string {
  const wordOf = (value: Value): string => {
    if (typeof value === 'object') return t('ago', { duration: value.ago });
    if (type === 'time' && typeof value === 'string' && !Number.isNaN(Date.parse(value))) return formatDateTime(value);
    return known.get(String(value)) ?? (type === 'key' ? String(value) : formatValue(value));
  };
  const words = values.map(wordOf);
  const listed =
    words.length > MAX_LISTED + 1
      ? t('andMore', { names: words.slice(0, MAX_LISTED).join(', '), count: words.length - MAX_LISTED })
      : arityOf(operator) === 'many'
        ? words.join(', ')
        : formatList(words);
  return t('condition', {
    field: fieldLabel(field),
    operator: t(`operator.${operator}`, { type }),
    values: listed,
  }).trim();
}
