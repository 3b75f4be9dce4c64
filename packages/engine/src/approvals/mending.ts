import { readingsOf, type JsonObject } from '@millrace/feel';
import { Rejected } from '../commands/rejection.ts';
import type { CommandOf } from '../commands/types.ts';
import { nameOf } from '../jobs/giving-up.ts';
import type { Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { effectOf } from '../state/effects.ts';
import type { Grant } from '../state/grants.ts';
import { lineage, ROOT } from '../state/instance.ts';
import type { Mender, Who } from '../state/people.ts';
import { isEmpty, partition } from '../state/records.ts';
import { holds } from '../state/variables.ts';
import type { IncidentWait } from '../state/waits.ts';
import { isSame, valueAt, valueIn, variableIn } from '../tasks/evidence.ts';
import { excludedFrom, isBarred } from '../tasks/four-eyes.ts';
import { grantsAmong, grantsOver, type Held } from './carrying.ts';
import { APPROVAL_LAPSED, useOf, wayBack } from './using.ts';

// Resolving an incident, or setting a variable, must be no way round an approval.

type Resolution = CommandOf<'ResolveIncident'>;

const overlap = (one: string, other: string): boolean =>
  `${one}.`.startsWith(`${other}.`) || other.startsWith(`${one}.`);

/** The step's own copies of the evidence. No grant watches them, so a change would go unnoticed. */
function copiesOf(run: Run, step: Activation, watched: string[]): string[] {
  const paths = [...watched];
  for (const { source, target } of run.node(step.elementId).inputs) {
    const read = typeof source === 'string' ? [] : readingsOf(source).map(({ path }) => path.join('.'));
    if (read.some((one) => paths.some((path) => overlap(one, path)))) paths.push(target.join('.'));
  }
  return paths.slice(watched.length);
}

function firstChanged(run: Run, step: Activation, paths: string[], variables: JsonObject): string | undefined {
  const isSet = (path: string): boolean => Object.hasOwn(variables, variableIn(path)) || Object.hasOwn(variables, path);
  return paths.find((path) => isSet(path) && !isSame(valueIn(variables, path), valueAt(run.state, step, path)));
}

/** The grants over `scope`, and those that tokens inside it carry. */
function grantsAround(run: Run, scope: Activation): Grant[] {
  const inside = Object.values(run.state.activations).filter((one) => lineage(run.state, one).includes(scope));
  const carried = inside.flatMap(({ grants = [], tokenGrants = {} }) => [
    ...grants,
    ...Object.values(tokenGrants).flat(2),
  ]);
  return [...new Set([...grantsOver(run, scope).map(({ grant }) => grant), ...grantsAmong(run, carried)])];
}

/** A grant watches its evidence where that is held. A variable of an inner scope would hide it, or be a copy of it. */
export function checkLocalVariables(run: Run, scope: Activation, variables: JsonObject): void {
  if (scope.id === ROOT || isEmpty(variables)) return;
  const outermostFirst = lineage(run.state, scope).toReversed();
  for (const grant of grantsAround(run, scope)) {
    if (grant.spent || (scope.role === 'step' && wayBack(run, scope, grant) === 'always')) continue;
    for (const { scope: holder, path } of grant.watched) {
      const depth = outermostFirst.findIndex(({ id }) => id === holder);
      const inner = depth < 0 ? [] : outermostFirst.slice(depth + 1);
      if (inner.length === 0) continue;
      const paths = inner.reduce((known, one) => [...known, ...copiesOf(run, one, known)], [path]);
      const changed = firstChanged(run, scope, paths, variables);
      if (changed === undefined) continue;
      const message = `"${changed}" is as ${nameOf(run, grant)} approved it. Correct "${path}" in the scope that holds it, so that the approval is asked for again.`;
      throw new Rejected('conflict', 'APPROVED_VALUE', message);
    }
  }
}

/** A retry sets each variable in the nearest scope that has it. */
function checkPropagated(run: Run, step: Activation, variables: JsonObject): void {
  let rest = variables;
  for (const scope of lineage(run.state, step)) {
    const [own, others] = partition(rest, (name) => holds(scope, name));
    checkLocalVariables(run, scope, own);
    rest = others;
  }
}

/** Whether a change to the evidence would stop the step, rather than be acted on. */
function stillGuards(run: Run, incident: IncidentWait, held: Held, finding: Resolution['effect']): boolean {
  if (incident.code === APPROVAL_LAPSED) return false;
  const use = useOf(held);
  if (!use) return true;
  const known = incident.effect === undefined ? undefined : effectOf(run.state, incident.effect).state;
  const isAbsent = finding === 'absent' || known === 'absent' || known === 'intended';
  return isAbsent && use.job !== undefined && run.activation(incident.activation).waits.includes(use.job.serial);
}

function checkEvidence(run: Run, incident: IncidentWait, held: Held, { variables, effect }: Resolution): void {
  const step = run.activation(incident.activation);
  const watched = held.grant.watched.map(({ path }) => path);
  const refuse = (path: string, advice: string): Rejected =>
    new Rejected('conflict', 'APPROVED_VALUE', `"${path}" is as ${nameOf(run, held.grant)} approved it. ${advice}`);
  const copy = firstChanged(run, step, copiesOf(run, step, watched), variables);
  if (copy !== undefined) throw refuse(copy, 'Correct the value that this step takes it from.');
  const own = stillGuards(run, incident, held, effect) ? undefined : firstChanged(run, step, watched, variables);
  if (own === undefined) return;
  const advice =
    'This step may have acted on it, or can no longer ask again. Say that its effect did not happen, if you have ' +
    'found that out. Otherwise leave the value, take an error path, or ask an operator.';
  throw refuse(own, advice);
}

function checkFourEyes(run: Run, step: Activation, held: Held[], by: Mender): void {
  for (const approval of [step, ...held.map(({ grant }) => grant)]) {
    if (run.node(approval.elementId).kind !== 'userTask') continue;
    if (!isBarred(excludedFrom(run, step, approval.elementId), by)) continue;
    const message =
      `You may not decide ${nameOf(run, approval)}, so you may not change what follows from it, or go on without it. ` +
      'Leave this to someone else.';
    throw new Rejected('forbidden', 'FOUR_EYES', message);
  }
}

export function checkMend(run: Run, incident: IncidentWait, resolution: Resolution, by: Who): void {
  const { actor, action, variables } = resolution;
  const step = run.activation(incident.activation);
  const held = grantsOver(run, step).filter(({ grant }) => wayBack(run, step, grant) !== 'always');
  // Operators and their keys can set any variable of an instance anyway, but for a copy that no grant watches.
  const corrects = !isEmpty(variables) && !actor?.supervises && !actor?.isProgram;
  if (corrects || (incident.code === APPROVAL_LAPSED && action !== 'throw'))
    checkFourEyes(run, step, held, { ...by, madeBy: actor?.madeBy });
  if (corrects && action === 'retry') for (const one of held) checkEvidence(run, incident, one, resolution);
  if (action === 'retry') checkPropagated(run, step, variables);
}
