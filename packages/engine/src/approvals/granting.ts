import { FACTS_NAME, type UserTask } from '@millrace/bpmn';
import { readingsOf, type Json } from '@millrace/feel';
import type { EvidenceChange } from '../events.ts';
import { mapsInto } from '../run/mappings.ts';
import type { Run } from '../run/run.ts';
import { LAST_TIME } from '../run/timers.ts';
import type { Activation } from '../state/activation.ts';
import type { Anchor, AskedAgain, Grant, Watch } from '../state/grants.ts';
import { isIteration, lineage, ROOT } from '../state/instance.ts';
import { partNames, readPart } from '../state/parts.ts';
import { must } from '../state/records.ts';
import { holds } from '../state/variables.ts';
import type { Lapse, TaskWait } from '../state/waits.ts';
import { isSame, valueAt, variableIn } from '../tasks/evidence.ts';

/** The task's own variables end with it, so for evidence that it maps in, the sources are what must stay the same. */
function pathsBehind(node: UserTask, evidence: string[]): string[] {
  const paths = new Set(evidence.filter((path) => !mapsInto(node, variableIn(path))));
  const wanted = new Set(evidence.map(variableIn));
  for (const { source, target } of node.inputs.toReversed()) {
    if (typeof source === 'string' || !wanted.has(target[0])) continue;
    for (const { path } of readingsOf(source)) {
      wanted.add(path[0]);
      if (path[0] !== FACTS_NAME) paths.add(path.join('.'));
    }
  }
  return [...paths];
}

function watchesOf(run: Run, step: Activation, node: UserTask, evidence: string[]): Watch[] {
  const scopes = lineage(run.state, step).slice(1);
  return pathsBehind(node, evidence).map((path) => ({
    scope: scopes.find((scope) => holds(scope, variableIn(path)) || holds(scope, path))?.id ?? ROOT,
    path,
  }));
}

/** What a scope held when it ended can change no more. */
function valuesNow({ state }: Run, watched: Watch[], before: Json[] = []): Json[] {
  return watched.map(({ scope: id, path }, index) => {
    const scope = state.activations[id];
    return scope ? valueAt(state, scope, path) : (before[index] ?? null);
  });
}

const valuesThen = ({ state }: Run, { id, watched }: Grant): Json[] =>
  watched.length > 0 ? (readPart(state, partNames.grant(id)) as Json[]) : [];

export function changesSince(run: Run, grant: Grant): EvidenceChange[] {
  const before = valuesThen(run, grant);
  const after = valuesNow(run, grant.watched, before);
  return grant.watched
    .map(({ path }, index) => ({ name: path, before: before[index] ?? null, after: after[index] ?? null }))
    .filter((change) => !isSame(change.before, change.after));
}

export function lapseOf(run: Run, grant: Grant): Lapse | undefined {
  if (grant.outdated ?? changesSince(run, grant).length > 0) return 'evidenceChanged';
  return run.now >= (grant.expiresAt ?? Infinity) ? 'expired' : undefined;
}

export const ofGrant = ({ id, elementId }: Grant): { grant: number; elementId: string } => ({ grant: id, elementId });

export const anchorAt = ({ parent, elementId, grants = [] }: Activation): Anchor => ({
  scope: must(parent, 'scope around an approval'),
  elementId,
  grants,
});

export const askedAgainAt = (run: Run, step: Activation): AskedAgain | undefined =>
  lineage(run.state, step).find(({ askedAgain }) => askedAgain)?.askedAgain;

/** Records the decision on `task` for the steps after it, if anything could make it lapse. */
export function grant(run: Run, task: TaskWait): void {
  const node = run.node(task.elementId);
  if (!task.approval || node.kind !== 'userTask') return;
  const { evidence, expiresAfterMs } = task.approval;
  if (evidence.length === 0 && expiresAfterMs === undefined) return;
  const step = run.activation(task.activation);
  const watched = watchesOf(run, step, node, evidence);
  run.emit({
    type: 'ApprovalGranted',
    grant: task.serial,
    elementId: task.elementId,
    activation: step.id,
    ...(expiresAfterMs !== undefined && { expiresAt: Math.min(run.now + expiresAfterMs, LAST_TIME) }),
    watched,
    values: valuesNow(run, watched),
    anchor: anchorAt(isIteration(run.state, step) ? run.activation(step.parent) : step),
    toSkip: askedAgainAt(run, step)?.passed ?? [],
  });
}

/** Once the decision's own variables are in place. Whoever corrects an amount while approving has approved that amount. */
export function amendGrant(run: Run, { serial }: TaskWait): void {
  const granted = run.state.grants?.[serial];
  if (!granted || changesSince(run, granted).length === 0) return;
  run.emit({
    type: 'ApprovalAmended',
    ...ofGrant(granted),
    values: valuesNow(run, granted.watched, valuesThen(run, granted)),
  });
}
