import { kindOf, nameOf } from '../model/names.ts';
import type { ModdleElement } from '../model/types.ts';
import { LABELS, t } from './messages.ts';

const translate = (text: string, values: Record<string, string> = {}): string =>
  Object.hasOwn(LABELS, text)
    ? t(text, values)
    : text.replace(/\{(\w+)\}/g, (whole, key: string) => values[key] ?? whole);

/** "Service task: Charge the card". */
export const describe = (element: ModdleElement): string => `${translate(kindOf(element))}: ${nameOf(element)}`;

/** Sends bpmn-js's words through the message catalogue. */
export const labelsModule = { translate: ['value', translate] };
