import { editsBetween } from '@millrace/feel';
import type { Analysis, Variable } from './analysis.ts';
import type { Knowledge } from './knowledge.ts';
import { Order } from './order.ts';
import type { Step } from './steps.ts';
import type { Use } from './use.ts';

/** Where a variable may come from, if nothing in the project writes it. */
export interface Supply {
  /** Steps before it is read whose results are unknown. With none, only the start can give it. */
  steps: Step[];
  /** A variable that is written, and that differs by a slip of the finger. */
  lookalike?: string;
}

const surveys = new WeakMap<Analysis, { order: Order; written: Variable[] }>();

const isWritten = ({ uses }: Variable): boolean =>
  uses.some(({ mention, isTie }) => mention.access === 'write' && !isTie);

const rootOf = (step: Step): Step => (step.parent ? rootOf(step.parent) : step);

const bringsUnknown = ({ takesUnknown, call, hasOutputs }: Step): boolean =>
  takesUnknown || (call !== undefined && (hasOutputs || call.takesAll));

/** A conditional event, and a process's own expressions such as its title, are worked out again and again. */
const isReadAllAlong = ({ step, mention }: Use): boolean => !step.parent || mention.setting.field === 'condition';

function isLike(name: string, other: string): boolean {
  if (name === other || Math.abs(name.length - other.length) > 1) return false;
  const [one, two] = [name.toLowerCase(), other.toLowerCase()];
  if (one === two) return true;
  // Names that are numbered differ on purpose.
  return name.length > 3 && one.replaceAll(/\d/g, '') !== two.replaceAll(/\d/g, '') && editsBetween(one, two) === 1;
}

/** Nothing if the project writes it. The search ends after `most` steps. */
export function supplyOf(knowledge: Knowledge, variable: Variable, most = Infinity): Supply | undefined {
  const { analysis } = knowledge;
  const linked = analysis.linked(variable);
  if (linked.some(isWritten)) return undefined;
  const survey = surveys.get(analysis) ?? {
    order: new Order(analysis.steps),
    written: [...analysis.variables.values()].filter(isWritten),
  };
  surveys.set(analysis, survey);

  const { name, owner, processId } = variable;
  const reads = knowledge.usesOf(variable);
  const callers = analysis.calls.filter((step) => step.call?.processId === processId && analysis.passes(step, name));
  const own = reads.filter(({ isAfterWork }) => isAfterWork).map(({ step }) => step);
  const worked = [...own, ...reads.filter(isReadAllAlong).map(({ step }) => rootOf(step))];
  const steps: Step[] = [];
  for (const step of survey.order.finished([...reads.map((use) => use.step), ...callers], worked)) {
    // Output mappings keep the rest of a result inside its step.
    const isSeen = !step.hasOutputs || step.id === owner || own.includes(step);
    if (isSeen && bringsUnknown(step) && linked.some(({ key }) => key === step.scopes.leaving.keyOf(name)))
      steps.push(step);
    if (steps.length >= most) break;
  }
  const lookalike = survey.written.find((other) => other.processId === processId && isLike(name, other.name));
  return { steps, lookalike: lookalike?.name };
}
