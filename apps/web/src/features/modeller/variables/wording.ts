import type { Mention } from './analysis/mention.ts';
import type { Step } from './analysis/steps.ts';
import { settingName } from './messages.ts';

export const nameOfStep = ({ name, id }: Step): string => name?.replaceAll(/\s+/g, ' ') ?? id;

/** "Condition", or "Form field · Amount". */
export function nameOfSetting({ setting: { kind, within } }: Mention): string {
  return within?.name && !within.name.includes('{{') ? `${settingName(kind)} · ${within.name}` : settingName(kind);
}
