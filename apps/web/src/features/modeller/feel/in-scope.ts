import type { Json } from '@millrace/feel';
import type { Variable } from '../variables/analysis/analysis.ts';
import { merged } from '../variables/analysis/examples.ts';
import { type Knowledge, laterKey } from '../variables/analysis/knowledge.ts';
import { Scope } from '../variables/analysis/scope.ts';
import { SETTINGS, type SettingRule } from '../variables/analysis/settings.ts';
import type { Step } from '../variables/analysis/steps.ts';
import type { Use } from '../variables/analysis/use.ts';
import type { Shapes } from './suggestions.ts';

export const ruleFor = (field = ''): SettingRule | undefined =>
  SETTINGS.get(field === 'adHoc.completionCondition' ? 'completionCondition' : field);

/** What a setting of a step sees. `row` tells which input mapping it is. */
export function scopeOf(step: Step, field?: string, row = -1): Scope {
  const { kind, stage = 'working' } = ruleFor(field) ?? {};
  if (kind === 'updateResult') return new Scope(step.processId);
  if (kind === 'loopCondition') return step.scopes.around.withGiven('loopCounter');
  return (kind === 'input' ? step.inputs[row]?.scope : undefined) ?? step.scopes[stage];
}

/** The variables that can be named in a setting, the nearest first. */
export function shapesAt(knowledge: Knowledge, step: Step, scope: Scope, field?: string): Shapes {
  const { analysis, samples } = knowledge;
  const { processId } = scope;
  const kind = ruleFor(field)?.kind;
  // What only this very setting reads is most likely what is being typed.
  const isOther = ({ step: at, mention }: Use): boolean =>
    at !== step || mention.setting.kind !== kind || mention.access === 'write';
  const isReal = (variable: Variable): boolean => knowledge.usesOf(variable).some(isOther);
  const callers = analysis.calls.filter(({ call }) => call?.processId === processId);
  const isSeen = ({ key, name }: Variable): boolean =>
    scope.keyOf(name) === key ||
    callers.some((call) => call.scopes.working.keyOf(name) === key && analysis.passes(call, name));
  const variables = [...analysis.variables.values()].filter((variable) => isSeen(variable) && isReal(variable));
  const sampled = [processId, laterKey(processId)].flatMap((key) => Object.keys(samples.get(key) ?? {}));
  const names = [...new Set([...variables.map(({ name }) => name), ...sampled])].sort(
    (one, other) => Number(scope.ownerOf(one) === '') - Number(scope.ownerOf(other) === '') || one.localeCompare(other),
  );
  const shapeOf = (name: string): Json => {
    const variable = variables.find((each) => each.name === name);
    const uses = variable ? analysis.linked(variable).flatMap((each) => each.uses.filter(isOther)) : [];
    return merged(knowledge.valueIn(scope, name), knowledge.exampleFrom(uses));
  };
  const shapes = new Map([...names, ...scope.givenNames, 'millrace'].map((name) => [name, shapeOf(name)]));
  if (kind !== 'updateCheck') return shapes;
  const current = Object.fromEntries(names.map((name) => [name, shapeOf(name)]));
  return shapes.set('current', current).set('input', {});
}
