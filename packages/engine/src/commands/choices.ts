import { isActivity, isContainer, type CatchEvent, type FlowNode, type Process } from '@millrace/bpmn';
import { boundaryEventsOf, eventStartsOf } from '../run/arming.ts';
import { Reading } from '../run/reading.ts';
import { findCatch } from '../run/throwing.ts';
import { effectOf, isStanding } from '../state/effects.ts';
import { lineage, ROOT, type InstanceState } from '../state/instance.ts';
import type { IncidentWait } from '../state/waits.ts';

/** One way to resolve an incident. */
export interface Choice {
  action: 'retry' | 'complete' | 'throw';
  /** The error to throw, and the name of the event that catches it. */
  code?: string;
  name?: string;
  /** The names of the steps that may follow. */
  next: string[];
  /** It leads nowhere without `effect`: what the owner has found out. */
  needsFinding: boolean;
}

/** For an event that catches every error, any code will do. */
const ANY_ERROR = 'RESOLVED_BY_HAND';
const MAX_NEXT = 10;

const holdsApproval = (node: FlowNode): boolean =>
  isContainer(node) ? node.children.some(holdsApproval) : node.kind === 'userTask' && node.approval !== undefined;

/** Marking such a step as done would stand in for a decision, with no check of who makes it, or on what. */
export function wouldSkipApproval(reading: Reading, { activation, elementId, retry }: IncidentWait): boolean {
  const isBeforeItsEnd = ['input', 'startListeners', 'arm', 'work', 'settle', 'conditions'].includes(retry.stage);
  return (
    isBeforeItsEnd && reading.activation(activation).role !== 'compensation' && holdsApproval(reading.node(elementId))
  );
}

export function isPossible(reading: Reading, incident: IncidentWait, action: Choice['action']): boolean {
  const node = reading.node(incident.elementId);
  if (action === 'retry' || incident.retry.stage === 'job') return true;
  if (reading.activation(incident.activation).role === 'compensation') return true;
  if (action === 'throw') return incident.activation !== ROOT;
  return (isActivity(node) || node.kind.endsWith('Event')) && !wouldSkipApproval(reading, incident);
}

const nameOf = ({ name }: FlowNode): string | undefined => name?.replaceAll(/\s+/g, ' ');

/** It looks past gateways, and past events that have no name. */
function stepsAfter(reading: Reading, from: FlowNode): string[] {
  const reached = new Set([from]);
  const names = new Set<string>();
  for (const node of reached) {
    const isWorthNaming = isActivity(node) || (!node.kind.endsWith('Gateway') && node.name !== undefined);
    if (node !== from && isWorthNaming) {
      names.add(nameOf(node) ?? node.id);
      continue;
    }
    const last = 'results' in node ? node.results.at(-1) : undefined;
    const onward = last?.kind === 'link' ? [last.catchId] : node.outgoing.map(({ targetId }) => targetId);
    const around = onward.length === 0 && !(isActivity(node) && node.isForCompensation) && !last;
    const outward =
      around && node.parentId !== undefined ? reading.node(node.parentId).outgoing.map(({ targetId }) => targetId) : [];
    for (const id of [...onward, ...outward]) reached.add(reading.node(id));
  }
  return [...names].slice(0, MAX_NEXT);
}

function errorPaths(reading: Reading, incident: IncidentWait): Choice[] {
  const step = reading.activation(incident.activation);
  const codes = lineage(reading.state, step)
    .flatMap((host) => [...boundaryEventsOf(reading, host), ...eventStartsOf(reading, host)])
    .flatMap(({ triggers }) =>
      triggers.flatMap((trigger) => (trigger.kind === 'error' ? (trigger.code ?? ANY_ERROR) : [])),
    );
  const byEvent = new Map<CatchEvent, string>();
  for (const code of codes) {
    const event = findCatch(reading, step, { kind: 'error', code })?.event;
    if (event && !byEvent.has(event)) byEvent.set(event, code);
  }
  return [...byEvent].map(([event, code]) => ({
    action: 'throw',
    code,
    ...(event.name !== undefined && { name: nameOf(event) }),
    next: stepsAfter(reading, event),
    needsFinding: false,
  }));
}

/** What `ResolveIncident` would accept for an incident, and where each choice leads. */
export function choicesFor(process: Process, state: InstanceState, incident: IncidentWait): Choice[] {
  const reading = new Reading(process, state);
  const { role } = reading.activation(incident.activation);
  const next = stepsAfter(reading, reading.node(incident.elementId));
  const isHeldByPivot =
    role === 'compensation' && incident.effect !== undefined && isStanding(effectOf(state, incident.effect).state);
  const choices: Choice[] = [{ action: 'retry', next, needsFinding: isHeldByPivot }];
  if (isPossible(reading, incident, 'complete')) choices.push({ action: 'complete', next, needsFinding: false });
  return isPossible(reading, incident, 'throw') ? [...choices, ...errorPaths(reading, incident)] : choices;
}

/** Whether a cancel would undo all that was done, as it cannot once a point of no return is passed, or may be. */
export function canWithdraw(state: InstanceState): boolean {
  if (state.status !== 'running' || state.ending) return false;
  return Object.keys(state.ledger?.pivots ?? {}).every((number) => {
    const { state: found, compensates } = effectOf(state, Number(number));
    return compensates !== undefined || !(isStanding(found) || found === 'submitted');
  });
}
