import type { Action } from '../../shared/keyboard/registry.ts';
import { t } from '../messages.ts';

/** Under their headings, with those of the page before those that are always there. */
export function groupActions(actions: Action[]): [heading: string, actions: Action[]][] {
  const groups = new Map<string, Action[]>();
  for (const action of actions) {
    const heading = action.group ?? t('groupPage');
    groups.set(heading, [...(groups.get(heading) ?? []), action]);
  }
  const last = [t('groupGoTo'), t('groupGeneral')];
  return [...groups].sort(([a], [b]) => last.indexOf(a) - last.indexOf(b));
}
