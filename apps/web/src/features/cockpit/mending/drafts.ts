import type { ActionOf, DiagramElement, InstanceAction, InstanceMoment } from '@millrace/api';

// An action that is still being filled in has the type of a finished one, with blanks.

export type ActionType = InstanceAction['type'];

const BLANKS: { [Type in ActionType]: ActionOf<Type> } = {
  resolve: { type: 'resolve', action: 'retry' },
  modify: { type: 'modify', variables: {}, activate: [], terminate: [] },
  fireTimer: { type: 'fireTimer' },
  rescheduleTimer: { type: 'rescheduleTimer', delayBy: '' },
  signal: { type: 'signal', name: '' },
  cancel: { type: 'cancel' },
  terminate: { type: 'terminate' },
  reset: { type: 'reset' },
  migrate: { type: 'migrate', version: 0 },
};

export const ACTION_TYPES = Object.keys(BLANKS) as ActionType[];

export const blankAction = <Type extends ActionType>(type: Type): ActionOf<Type> => BLANKS[type];

export function isComplete(action: InstanceAction): boolean {
  switch (action.type) {
    case 'resolve':
      return action.action !== 'throw' || Boolean(action.code);
    case 'modify':
      return [Object.keys(action.variables ?? {}), action.activate, action.terminate].some((list) => list?.length);
    case 'fireTimer':
      return Boolean(action.elementId ?? action.key);
    case 'rescheduleTimer':
      return Boolean(action.elementId ?? action.key) && Boolean(action.dueAt ?? action.dueIn ?? action.delayBy);
    case 'signal':
      return action.name !== '';
    case 'reset':
      return Boolean(action.toEvent ?? action.toElement);
    case 'migrate':
      return action.version > 0;
    case 'cancel':
    case 'terminate':
      return true;
  }
}

/** The elements that hold a token, and the gateways at which one waits for others. */
export const tokenPlaces = ({ path, waits }: Pick<InstanceMoment, 'path' | 'waits'>): string[] => [
  ...new Set([...path.filter(({ active }) => active > 0), ...waits.filter(({ kind }) => kind === 'join')].map(idOf)),
];

const idOf = ({ elementId }: { elementId: string }): string => elementId;

/** The elements, and the flows into joins: a token on one of those stands in for its branch. */
export function destinations(elements: DiagramElement[]): string[] {
  const flows = elements.filter(({ targetId }) => targetId !== undefined);
  const isJoin = ({ id, tag }: DiagramElement): boolean =>
    (tag === 'parallelGateway' || tag === 'inclusiveGateway') &&
    flows.filter(({ targetId }) => targetId === id).length > 1;
  const joins = new Set(elements.filter(isJoin).map(({ id }) => id));
  return elements.filter(({ targetId }) => targetId === undefined || joins.has(targetId)).map(({ id }) => id);
}

/** A click on an element takes its token away if it has one, and else gives it one. A second click takes that back. */
export function toggleToken(action: ActionOf<'modify'>, elementId: string, hasToken: boolean): ActionOf<'modify'> {
  const list = hasToken ? 'terminate' : 'activate';
  const ids = action[list] ?? [];
  const toggled = ids.includes(elementId) ? ids.filter((id) => id !== elementId) : [...ids, elementId];
  return { ...action, [list]: toggled, despite: undefined };
}
