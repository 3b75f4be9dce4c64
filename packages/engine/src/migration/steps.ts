import { effectRoleOf, isActivity, type Activity, type FlowNode } from '@millrace/bpmn';
import { canStart } from '../elements/ad-hoc-sub-process.ts';
import { findDefinition } from '../jobs/definition.ts';
import type { Activation } from '../state/activation.ts';
import { isIteration, openWaits, ROOT } from '../state/instance.ts';
import type { JobWait } from '../state/waits.ts';
import { named, type Move } from './move.ts';

// Whether each open element can go on as its counterpart, from the very point that it has reached.

const VARIANTS = { embedded: 'sub-process', event: 'event sub-process', transaction: 'transaction' };

function kindInWords(node: FlowNode): string {
  const spaced = node.tag.replaceAll(/[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  const kind = node.kind === 'subProcess' ? VARIANTS[node.variant] : spaced;
  return `${/^[aeio]/.test(kind) ? 'an' : 'a'} ${kind}`;
}

/** Elements of one sort have the same state while they run. */
function sortOf(node: FlowNode): string {
  if (node.kind === 'subProcess') return node.variant;
  if (node.kind === 'receiveTask') return 'catchEvent';
  return 'results' in node ? [node.kind, ...node.results.map(({ kind }) => kind)].join() : node.kind;
}

function paceOf(node: FlowNode): string {
  const loop = isActivity(node) ? node.loop : undefined;
  if (loop?.kind !== 'multiInstance') return loop ? 'as a loop' : 'once';
  return `for each ${loop.inputElement ?? 'item'} ${loop.sequential ? 'in turn' : 'in parallel'}`;
}

const gathers = ({ loop }: Activity): boolean => loop?.kind === 'multiInstance' && loop.output !== undefined;

function differenceOf(node: FlowNode, other: FlowNode): string | undefined {
  if (sortOf(node) !== sortOf(other)) {
    const isThrow = node.kind === other.kind && 'results' in node;
    return isThrow ? 'throws something else' : `is ${kindInWords(other)} instead of ${kindInWords(node)}`;
  }
  if (paceOf(node) !== paceOf(other)) return `runs ${paceOf(other)} instead of ${paceOf(node)}`;
  const startsToGather = isActivity(node) && isActivity(other) && gathers(other) && !gathers(node);
  return startsToGather ? 'gathers results that its iterations have not kept' : undefined;
}

function checkPlans(move: Move, { progress, compensation }: Activation, other: FlowNode): void {
  for (const id of progress?.pending ?? []) {
    const because = `${named(move.node(id))} is about to start`;
    const next = move.need(move.node(id), because);
    if (!next || (other.kind === 'adHocSubProcess' && canStart(other, next.id))) continue;
    move.refuse(
      'OTHER_KIND',
      { id },
      `${because}, but in ${move.there} it cannot start by itself. Let it start first.`,
    );
  }
  const undone = compensation?.activityId === undefined ? undefined : move.node(compensation.activityId);
  if (undone) move.need(undone, `${named(undone)} is being compensated`);
}

function checkActivation(move: Move, activation: Activation): void {
  const { id, role, elementId } = activation;
  const node = move.node(elementId);
  const because = role === 'doubt' ? `It waits to hear whether ${named(node)} took effect` : `It is at ${named(node)}`;
  const other = role === 'snapshot' ? undefined : move.need(node, because);
  if (!other) return;
  checkPlans(move, activation, other);
  if (role === 'compensation' || id === ROOT) return;
  const difference = differenceOf(node, other);
  if (difference !== undefined) {
    const subject = named(other) === named(node) ? 'that' : `its counterpart ${named(other)}`;
    const mend = 'Map it to an element of the same kind, or let the instance go on first.';
    move.refuse('OTHER_KIND', node, `${because}, and in ${move.there} ${subject} ${difference}. ${mend}`);
  }
  const mapped = new Set(node.inputs.map(({ target }) => target[0]));
  const added = other.inputs.map(({ target }) => target[0]).filter((name) => !mapped.has(name));
  if (added.length === 0 || (role === 'loop' && !isIteration(move.state, activation))) return;
  move.note(
    'INPUTS_NOT_MAPPED',
    node,
    `${named(node)} has begun, so it does not get its new inputs: ${added.join(', ')}.`,
  );
}

function checkJob(move: Move, job: JobWait): void {
  const [node, other] = [move.node(job.elementId), move.counterpart(job.elementId)];
  if (!other || sortOf(node) !== sortOf(other) || job.asksAbout !== undefined) return;
  const [type, newType] = [node, other].map((one) => findDefinition(one, job)?.type);
  const isSameType =
    (typeof type === 'object' ? type.source : type) === (typeof newType === 'object' ? newType.source : newType);
  const mend = 'Let the job finish first.';
  if (job.position && job.position.stage !== 'work' && !isSameType) {
    const listener = `The listener "${job.jobType}" of ${named(node)} is running`;
    return move.refuse('LISTENER_GONE', node, `${listener}, and ${move.there} does not have it in that place. ${mend}`);
  }
  if (!isSameType) move.note('JOB_TYPE_KEPT', node, `The open job of ${named(node)} keeps its type "${job.jobType}".`);
  const [role, newRole] = [job.effect === undefined ? undefined : effectRoleOf(node), effectRoleOf(other)];
  if (job.position || role === newRole) return;
  if (role === undefined && newRole !== 'pivot') {
    return move.note('EFFECT_NOT_RECORDED', node, `The open job of ${named(node)} gets no entry in the ledger.`);
  }
  const [was, is] = [role, newRole].map((one) => (one ? `a ${one} effect` : 'no effect'));
  move.refuse('OTHER_EFFECT', node, `The job of ${named(node)} has ${was}, but in ${move.there} ${is}. ${mend}`);
}

/** An approval that has been decided is asked for again if it lapses, so all that this takes must still be there. */
function checkGrants(move: Move): void {
  for (const { elementId, anchor, joined } of Object.values(move.state.grants ?? {})) {
    const node = move.node(elementId);
    const because = `It goes on under the approval ${named(node)}`;
    const other = move.need(node, because);
    if (other && other.kind !== 'userTask') {
      const mend = 'Let the approved step finish first.';
      move.refuse('OTHER_KIND', node, `${because}, which in ${move.there} is ${kindInWords(other)}. ${mend}`);
    }
    if (!anchor || !other) continue;
    move.need(move.node(anchor.elementId), `${because}, in ${named(move.node(anchor.elementId))}`);
    const hasChanged = ({ flowId }: { flowId: string }): boolean => {
      const join = move.node(move.process.flows.get(flowId)?.targetId ?? '');
      return !move.mapping.has(flowId) || move.counterpart(join.id)?.incoming.length !== join.incoming.length;
    };
    if (!joined.some(hasChanged)) continue;
    const why = `${because}, which could not be asked for again, since ${move.there} joins its branches differently.`;
    move.refuse('JOIN_CHANGED', node, `${why} Let the approved step finish first.`);
  }
}

export function checkSteps(move: Move): void {
  for (const activation of Object.values(move.state.activations)) checkActivation(move, activation);
  for (const job of openWaits(move.state, 'job')) checkJob(move, job);
  checkGrants(move);
}
