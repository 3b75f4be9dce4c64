import { LABELS, t } from './messages.ts';

const translate = (text: string, values: Record<string, string> = {}): string =>
  Object.hasOwn(LABELS, text)
    ? t(text, values)
    : text.replace(/\{(\w+)\}/g, (whole, key: string) => values[key] ?? whole);

/** Sends bpmn-js's words through the message catalogue. */
export const labelsModule = { translate: ['value', translate] };
