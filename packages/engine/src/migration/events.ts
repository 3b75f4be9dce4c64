import type { FlowNode } from '@millrace/bpmn';
import { boundaryEventsOf, eventStartsOf, isCatcher, repeats, type Catcher } from '../run/arming.ts';
import { Reading } from '../run/reading.ts';
import type { Activation } from '../state/activation.ts';
import { waitsOf, type InstanceState } from '../state/instance.ts';
import type { Retry, Stage } from '../state/position.ts';
import type { Wait } from '../state/waits.ts';
import { named, type Move } from './move.ts';

// Which timers, subscriptions and conditions stay as they are, which are closed, and which events are armed.

export interface Rearming {
  host: number;
  close: number[];
  arm: Catcher[];
}

const isTrigger = (wait: Wait): boolean =>
  wait.kind === 'subscription' || wait.kind === 'condition' || (wait.kind === 'timer' && !wait.purpose);

const placeOf = (wait: Wait): Retry | undefined => {
  if (wait.kind === 'job') return wait.position;
  if (wait.kind === 'question') return wait.from;
  return wait.kind === 'incident' ? wait.retry : undefined;
};

const OUTSIDE_WORK: Retry['stage'][] = ['input', 'startListeners', 'arm', 'output', 'endListeners', 'leave'];

/** The state does not store this, but whatever holds an element outside its work says where to go on. */
function stageOf(state: InstanceState, activation: Activation): Stage {
  const deferred = state.deferred.flatMap((step) =>
    step.kind === 'advance' && step.activation === activation.id ? step.position : [],
  );
  const stages = [...waitsOf(state, activation).map(placeOf), ...deferred].map((place) => place?.stage);
  return stages.find((stage): stage is Stage => stage !== undefined && OUTSIDE_WORK.includes(stage)) ?? 'work';
}

function ownEventsOf(reading: Reading, node: FlowNode): Catcher[] {
  if (node.kind !== 'eventBasedGateway') return isCatcher(node) ? [node] : [];
  return node.outgoing.map(({ targetId }) => reading.node(targetId)).filter(isCatcher);
}

/** The events that an activation has armed by the time that it is at `stage`, though some may have fired since. */
function eventsOf(reading: Reading, activation: Activation, stage: Stage, waitsItself: boolean): Catcher[] {
  if (stage === 'output') return boundaryEventsOf(reading, activation);
  if (stage !== 'work') return [];
  return [
    ...boundaryEventsOf(reading, activation),
    ...eventStartsOf(reading, activation),
    ...(waitsItself ? ownEventsOf(reading, reading.node(activation.elementId)) : []),
  ];
}

/** Events of one shape have waits that can stand for each other. */
const shapeOf = (node: Catcher): string =>
  [
    'needsAll' in node && node.needsAll,
    ...node.triggers.map((one) => `${one.kind} ${repeats(node) && (one.kind !== 'timer' || one.form === 'cycle')}`),
  ].join();

const settingsOf = ({ triggers }: Catcher): string =>
  JSON.stringify(
    triggers.filter(({ kind }) => kind !== 'conditional').map((one) => ({ ...one, update: undefined })),
    (_, value: unknown) => (typeof value === 'object' && value && 'source' in value ? value.source : value),
  );

const needsArming = ({ triggers }: Catcher): boolean =>
  triggers.some(({ kind }) => kind === 'timer' || kind === 'message' || kind === 'signal' || kind === 'conditional');

function noteKept(move: Move, node: Catcher, other: Catcher, [wait]: Wait[]): void {
  if (!wait || settingsOf(node) === settingsOf(other)) return;
  const kept = wait.kind === 'timer' ? 'its due time' : 'the name and key that it waits for';
  move.note('EVENT_KEPT', node, `${named(node)} keeps ${kept}, though ${move.there} sets it differently.`);
}

function rearmingOf(move: Move, ahead: Reading, host: Activation): Rearming {
  const waits = waitsOf(move.state, host).filter(isTrigger);
  const isOwn = ({ id }: Catcher): boolean => waits.some(({ elementId }) => elementId === id);
  const waitsItself = host.role === 'step' && ownEventsOf(move, move.node(host.elementId)).some(isOwn);
  const stage = stageOf(move.state, host);
  const olds = eventsOf(move, host, stage, waitsItself).toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
  const news = eventsOf(ahead, { ...host, elementId: move.target(host.elementId).id }, stage, waitsItself);
  const kept = new Set<string>();
  const arm = news.filter(needsArming).filter((other) => {
    const old = olds.find((node) => move.mapping.get(node.id) === other.id && shapeOf(node) === shapeOf(other));
    if (!old) return true;
    kept.add(old.id);
    noteKept(
      move,
      old,
      other,
      waits.filter(({ elementId }) => elementId === old.id),
    );
    return false;
  });
  const closed = waits.filter(({ elementId }) => !kept.has(elementId));
  for (const { elementId } of closed) {
    move.note('EVENT_CLOSED', { id: elementId }, `It stops waiting for ${named(move.node(elementId))}.`);
  }
  for (const node of arm) move.note('EVENT_ARMED', node, `It starts to wait for ${named(node)}.`);
  return { host: host.id, close: closed.map(({ serial }) => serial), arm };
}

/** Outer scopes come first. */
export function rearmings(move: Move): Rearming[] {
  const ahead = new Reading(move.to, move.state);
  return Object.values(move.state.activations)
    .filter(({ role }) => role === 'step' || role === 'scope' || role === 'loop')
    .map((host) => rearmingOf(move, ahead, host))
    .filter(({ close, arm }) => close.length + arm.length > 0);
}
