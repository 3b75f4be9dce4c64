import type { Origin } from '../events.ts';
import { endInstance } from '../run/ending.ts';
import { abridge, Fault, raiseIncident } from '../run/incidents.ts';
import { advance } from '../run/lifecycle.ts';
import { about, at, type Run } from '../run/run.ts';
import { findCatch, handOver, uncaughtError } from '../run/throwing.ts';
import { acceptResult } from '../run/variables.ts';
import { after } from '../state/position.ts';
import { requireWait } from './rejection.ts';
import type { CommandOf } from './types.ts';

const whyNotStarted = (fault: string | undefined): string =>
  fault === undefined
    ? 'its process has no plain start event, or its id is in use'
    : `Millrace failed at that, with "${abridge(fault, 300)}"`;

export function endChild(
  run: Run,
  { serial, status, undone, hasEffects, standing, ...command }: CommandOf<'EndChild'>,
): void {
  const child = requireWait(run.state, 'child', serial);
  const activation = run.activation(child.activation);
  const node = run.node(child.elementId);
  const takesResult = node.outputs.length > 0 || (node.kind === 'callActivity' && node.propagateAllChildVariables);
  const variables = takesResult ? command.variables : {};
  run.emit({
    type: 'ChildEnded',
    ...about(child),
    status,
    variables,
    ...(undone && { undone }),
    ...(hasEffects && { hasEffects }),
  });
  if (status === 'completed') {
    acceptResult(run, activation, variables);
    return advance(run, activation, { stage: 'output' });
  }
  const what = status === 'refused' ? `could not start: ${whyNotStarted(command.fault)}` : `ended as ${status}`;
  const caution = standing
    ? ` It left ${standing.join(', ')} standing. Another call repeats all its steps under the same keys, so first check that ` +
      'the receivers still know those keys, and that none of the steps was undone.'
    : '';
  const message = `The called workflow "${child.workflowId}" ${what}.${caution} Retry to call it again, or complete the step by hand.`;
  raiseIncident(run, activation, new Fault('CHILD_FAILED', message), { stage: 'work' });
}

/** An error or escalation that a called instance did not catch is caught here, or goes further up. */
export function catchFromChild(run: Run, { serial, thrown, variables, ...command }: CommandOf<'CatchFromChild'>): void {
  const call = run.activation(requireWait(run.state, 'child', serial).activation);
  const node = run.node(call.elementId);
  const detaches = node.kind === 'callActivity' && node.parentClose === 'detach';
  const origin: Origin = { ...command.origin, ...(detaches && { isDetachable: true }) };
  const caught = findCatch(run, call, thrown);
  if (!caught && run.state.identity.caller) {
    return run.emit({ type: 'ThrowPassedOn', ...at(call), thrown, variables, origin });
  }
  if (caught) handOver(run, call, caught, thrown, variables);
  // An interrupted call needs no answer if the end of its child is on its way down.
  const ends = !run.isOpen(call);
  if (ends && !origin.isDetachable) return;
  run.emit({ type: 'ThrowAnswered', ...at(call), thrown, caught: caught !== undefined, ...(ends && { ends }), origin });
}

export function answerThrow(run: Run, { serial, caught, ends }: CommandOf<'AnswerThrow'>): void {
  const question = requireWait(run.state, 'question', serial);
  const { thrown, from, elementId } = question;
  const activation = run.activation(question.activation);
  run.emit({ type: 'CallersAnswered', ...about(question), caught });
  if (ends) endInstance(run, { status: 'terminated' });
  else if (thrown.kind === 'escalation' && from.stage === 'work') advance(run, activation, after(from));
  else raiseIncident(run, activation, uncaughtError(elementId, thrown.code), from);
}
