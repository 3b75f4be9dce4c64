import type { ModdleElement } from '../../diagram/model/types.ts';
import { kindName, optionLabel, type OptionKey } from '../labels.ts';
import type { Control, Option } from './items.ts';

/** The first option is the default, which the file leaves out. */
export const choice = (fallback: OptionKey, ...others: OptionKey[]): Control => ({
  kind: 'choice',
  options: [{ value: '', label: optionLabel(fallback) }, ...others.map(optionOf)],
});

/** A choice that has no default. */
export const oneOf = (...keys: OptionKey[]): Control => ({ kind: 'choice', options: keys.map(optionOf) });

export const optionOf = (key: OptionKey): Option => ({
  value: key.slice(key.indexOf('.') + 1),
  label: optionLabel(key),
});

export const kindOf = (element: ModdleElement): string =>
  kindName(element.triggeredByEvent ? 'EventSubProcess' : element.$type.replace('bpmn:', ''));

export const nameOf = (element: ModdleElement): string =>
  element.name?.replace(/\s+/g, ' ').trim() || `${kindOf(element)} ${element.id ?? ''}`;

export const stepOptions = (steps: ModdleElement[]): Option[] =>
  steps.map((step) => ({ value: step.id ?? '', label: nameOf(step) }));
