/** Changes what the drawing does not show. Drawing a shape again costs most of a keystroke's time on a large diagram. */
import { is } from '../diagram/model/elements.ts';
import type { ModdleElement, Services } from '../diagram/model/types.ts';

const COMMAND = 'properties.quietUpdate';
const UNSEEN_TYPES = ['bpmn:ExtensionElements', 'bpmn:Expression', 'bpmn:Documentation', 'bpmn:Message'];
const UNSEEN_PROPERTIES = new Set(['extensionElements', 'documentation']);

type Properties = Record<string, unknown>;

export const isUnseen = (target: ModdleElement, properties: Properties): boolean =>
  !target.$type.startsWith('bpmn:') ||
  is(target, ...UNSEEN_TYPES) ||
  Object.keys(properties).every((name) => UNSEEN_PROPERTIES.has(name));

/** Leaves the values that were there in the context, so that doing it again undoes it. */
function exchange(context: { target: ModdleElement; properties: Properties }): void {
  const { target, properties } = context;
  context.properties = Object.fromEntries(Object.keys(properties).map((name) => [name, target[name]]));
  for (const [name, value] of Object.entries(properties)) target.set(name, value);
}

const taught = new WeakSet<object>();

export function updateQuietly(
  commandStack: Services['commandStack'],
  target: ModdleElement,
  properties: Properties,
): void {
  if (!taught.has(commandStack)) commandStack.register(COMMAND, { execute: exchange, revert: exchange });
  taught.add(commandStack);
  commandStack.execute(COMMAND, { target, properties });
}
