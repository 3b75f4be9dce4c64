import { isActivity } from '@millrace/bpmn';
import { visibleVariables } from '@millrace/engine';
import type { Json, JsonObject } from '@millrace/feel';
import { isSame } from '@millrace/forms';
import type { Choice, OpenWait } from '@millrace/testing';

export type Work = OpenWait<'job' | 'task'>;

const MAX_VALUE_LENGTH = 200;

export const isOnOffer = ({ wait }: Work): boolean => wait.kind === 'task' || wait.status === 'ready';

/** Tells one job or task from the others of its element, in a way that a reader of the scenario can follow. */
export class Chooser {
  private readonly seen = new Map<string, JsonObject>();

  constructor(private readonly all: Work[]) {}

  sees({ key, instance, wait }: Work): JsonObject {
    const variables = this.seen.get(key) ?? visibleVariables(instance.state, wait.activation);
    this.seen.set(key, variables);
    return variables;
  }

  choose(work: Work): Choice {
    const element = work.wait.elementId;
    const siblings = this.all.filter(({ wait }) => wait.elementId === element);
    if (siblings.length === 1) return { element };
    const others = siblings.filter(({ key }) => key !== work.key).map((other) => this.sees(other));
    const [telling] = Object.entries(this.sees(work))
      .filter(([name, value]) => others.every((seen) => !isSame(seen[name], value)))
      .filter(([, value]) => JSON.stringify(value).length <= MAX_VALUE_LENGTH)
      .toSorted((one, other) => rankOf(work, ...one) - rankOf(work, ...other));
    if (telling) return { element, where: Object.fromEntries([telling]) };
    return { element, nth: siblings.findIndex(({ key }) => key === work.key) + 1 };
  }
}

function rankOf({ instance }: Work, name: string, value: Json): number {
  const isItem = [...instance.process.nodes.values()].some(
    (node) => isActivity(node) && node.loop?.kind === 'multiInstance' && node.loop.inputElement === name,
  );
  if (value === null) return 4;
  if (isItem) return 0;
  if (name === 'loopCounter') return 2;
  return typeof value === 'object' ? 3 : 1;
}
