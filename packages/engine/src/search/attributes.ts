import type { SearchAttribute } from '@millrace/bpmn';
import { Evaluator, isStorable, MAX_NAME_LENGTH } from '../run/expressions.ts';
import { mayRead } from '../run/conditions.ts';
import { Fault } from '../run/incidents.ts';
import type { Run } from '../run/run.ts';
import { ROOT, type AttributeValue } from '../state/instance.ts';
import { namesChangedBy } from '../tasks/review.ts';

/** An attribute only describes, so one that cannot be worked out or indexed has no value, and holds nothing up. */
function valueOf(run: Run, { value: source }: SearchAttribute): AttributeValue | null {
  try {
    const value = new Evaluator(run, run.activation(ROOT)).value(source, 'a search attribute');
    if (typeof value === 'string') return isStorable(value, MAX_NAME_LENGTH) ? value : null;
    return typeof value === 'object' ? null : value;
  } catch (error) {
    if (error instanceof Fault) return null;
    throw error;
  }
}

const isOnNewDiagram = ({ events: [first] }: Run): boolean =>
  first?.type === 'InstanceStarted' || first?.type === 'InstanceMigrated';

/**
 * Records what has changed among the search attributes. It works out those that read a variable that this command has
 * set, or with `afresh` all of them, as it must when the instance has moved to another version of its process.
 */
export function reviewAttributes(run: Run, { afresh = isOnNewDiagram(run) } = {}): void {
  const { process, state, events } = run;
  if ((!process.searchAttributes && !state.searchAttributes) || state.status !== 'running') return;
  const before = new Map(Object.entries(state.searchAttributes ?? {}));
  const after = new Map<string, AttributeValue | null>(afresh ? [...before.keys()].map((name) => [name, null]) : []);
  const names = namesChangedBy(events);
  for (const attribute of process.searchAttributes ?? []) {
    if (afresh || mayRead(attribute.value, names)) after.set(attribute.name, valueOf(run, attribute));
  }
  const changes = [...after].filter(([name, value]) => value !== (before.get(name) ?? null));
  if (changes.length > 0) run.emit({ type: 'SearchAttributesSet', attributes: Object.fromEntries(changes) });
}
