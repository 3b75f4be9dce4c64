import type { CatchEvent, Process, Trigger } from '@millrace/bpmn';

/** Two versions start in the same way if these words are the same. A timer is known by its element. */
function wayOf({ id }: CatchEvent, trigger: Trigger): string {
  if (trigger.kind === 'timer') return `by the timer "${id}"`;
  if (trigger.kind !== 'message' && trigger.kind !== 'signal') return 'by a condition';
  return `by the ${trigger.kind} "${typeof trigger.name === 'string' ? trigger.name : `=${trigger.name.source}`}"`;
}

const PLAINLY = 'at a plain start event';

const waysOf = (event: CatchEvent): string[] =>
  event.triggers.length === 0 ? [PLAINLY] : event.triggers.map((trigger) => wayOf(event, trigger));

const allWaysOf = ({ root }: Process): string[] =>
  root.startEvents.length === 0 ? [PLAINLY] : root.startEvents.flatMap(waysOf);

/** The first way in which `one` starts and `other` does not. */
export function missingWay(one: Process, other: Process): string | undefined {
  const offered = new Set(allWaysOf(other));
  return allWaysOf(one).find((way) => !offered.has(way));
}

/** The start event of `other` that whatever fires this one fires too. */
export function counterpartOf(one: Process, startEventId: string, other: Process): string | undefined {
  const ways = one.root.startEvents.filter(({ id }) => id === startEventId).flatMap(waysOf);
  return other.root.startEvents.find((event) => ways.every((way) => waysOf(event).includes(way)))?.id;
}
