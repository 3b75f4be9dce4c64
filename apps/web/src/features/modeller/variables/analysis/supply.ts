import { editsBetween } from '@millrace/feel';
import type { Analysis, Variable } from './analysis.ts';
import { groupBy } from './group-by.ts';
import type { Knowledge } from './knowledge.ts';
import { idIn, isOn, type Step } from './steps.ts';

/** Where a variable may come from, if nothing in the project writes it. */
export interface Supply {
  /** Steps before it is read whose results are unknown. With none, only the start can give it. */
  steps: Step[];
  /** A variable that is written, and that differs by a slip of the finger. */
  lookalike?: string;
}

const graphs = new WeakMap<Analysis, Map<Step, Step[]>>();

const linkOf = ({ element }: Step): string | undefined => element.child('linkEventDefinition')?.attribute('name');

/** The steps that may have finished just before each. */
function graphOf(analysis: Analysis): Map<Step, Step[]> {
  const known = graphs.get(analysis);
  if (known) return known;
  const graph = new Map(analysis.steps.map((step): [Step, Step[]] => [step, []]));
  for (const [parent, inside] of groupBy(analysis.steps, (step) => step.parent)) {
    if (!parent) continue;
    const byId = new Map(inside.map((step) => [step.id, step]));
    for (const step of inside) {
      const { element } = step;
      const [source, target, host] = ['sourceRef', 'targetRef', 'attachedToRef'].map((name) =>
        byId.get(idIn(element.attribute(name))),
      );
      if (target) graph.get(target)?.push(step);
      const isAnyTime = ['triggeredByEvent', 'isForCompensation'].some((name) => isOn(element.attribute(name), false));
      const links = linkOf(step) === undefined ? [] : inside.filter((other) => linkOf(other) === linkOf(step));
      const before = isAnyTime || parent.element.name === 'adHocSubProcess' ? inside : links;
      graph.get(step)?.push(...[source, host].filter((each) => each !== undefined), ...before);
    }
  }
  graphs.set(analysis, graph);
  return graph;
}

/** What may have finished by the time that one of these steps reads a variable. */
function stepsBefore(analysis: Analysis, readers: Step[]): Set<Step> {
  const graph = graphOf(analysis);
  const inside = groupBy(analysis.steps, (step) => step.parent);
  const [entered, finished] = [new Set(readers), new Set<Step>()];
  const finish = (step: Step): void => {
    if (finished.has(step)) return;
    finished.add(step);
    entered.add(step);
    for (const child of inside.get(step) ?? []) finish(child);
  };
  // A process's own expressions, such as its title, are worked out again and again.
  for (const reader of readers) if (!reader.parent) finish(reader);
  for (const step of entered) {
    if (step.parent) entered.add(step.parent);
    for (const earlier of graph.get(step) ?? []) finish(earlier);
  }
  return finished;
}

const isWritten = ({ uses }: Variable): boolean =>
  uses.some(({ mention, isTie }) => mention.access === 'write' && !isTie);

function isLike(name: string, other: string): boolean {
  const [one, two] = [name.toLowerCase(), other.toLowerCase()];
  return name !== other && (one === two || (name.length > 3 && editsBetween(one, two) === 1));
}

/** Nothing if the project writes it. */
export function supplyOf(knowledge: Knowledge, variable: Variable): Supply | undefined {
  const { analysis } = knowledge;
  const linked = analysis.linked(variable);
  if (linked.some(isWritten)) return undefined;
  const { name } = variable;
  const reads = knowledge.usesOf(variable);
  const isUnknown = (step: Step): boolean =>
    step.takesUnknown || (step.call !== undefined && (step.hasOutputs || step.call.takesAll));
  const callers = analysis.calls.filter(
    (step) => step.call?.processId === variable.processId && analysis.passes(step, name),
  );
  // A condition is tested again whenever anything changes, and a loop's after its own work.
  const readers = reads.map(({ step, mention }) => (mention.setting.field === 'condition' ? rootOf(step) : step));
  const before = [...stepsBefore(analysis, [...readers, ...callers])].filter(
    (step) => !step.hasOutputs || (variable.owner !== '' && step.id === variable.owner),
  );
  const own = reads.filter(({ isAfterWork }) => isAfterWork).map(({ step }) => step);
  const keys = new Set(linked.map(({ key }) => key));
  const steps = [...new Set([...own, ...before])].filter(
    (step) => isUnknown(step) && keys.has(step.scopes.leaving.keyOf(name)),
  );
  const lookalike = [...analysis.variables.values()].find(
    (other) => other.processId === variable.processId && isLike(name, other.name) && isWritten(other),
  );
  return { steps, lookalike: lookalike?.name };
}

const rootOf = (step: Step): Step => (step.parent ? rootOf(step.parent) : step);
