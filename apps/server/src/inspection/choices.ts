import type { InstanceChoice } from '@millrace/api';
import type { FlowNode } from '@millrace/bpmn';
import type { Activation, EventOf } from '@millrace/engine';
import { Abridger } from './abridge.ts';
import type { Found } from './excerpt.ts';
import type { Replay } from './replay.ts';
import { readingsIn, valuesRead } from './variables.ts';

type Kind = InstanceChoice['kind'];

/** Whether the event before this one has told of the activation's conditions. */
const isTested = ({ entry, index }: Replay, activation: number): boolean => {
  const before = entry.events[index - 1];
  return before?.type === 'ConditionsTested' && before.activation === activation;
};

/** Whether the replay is at the first event of a choice, and of which kind. */
export function kindOfChoice(replay: Replay): Kind | undefined {
  const { event, process } = replay;
  switch (event.type) {
    case 'DecisionEvaluated':
      return 'decision';
    case 'ConditionsTested':
      return 'conditions';
    // A condition that gives neither true nor false leaves only its incident.
    case 'IncidentRaised': {
      if (event.retry.stage !== 'leave' || isTested(replay, event.activation) || isIteration(replay)) return undefined;
      return process.nodes.get(event.elementId)?.outgoing.some(({ condition }) => condition) ? 'conditions' : undefined;
    }
    case 'ElementCompleted': {
      const kind = process.nodes.get(event.elementId)?.kind;
      if (!kind?.endsWith('Gateway') || isTested(replay, event.activation)) return undefined;
      return kind === 'eventBasedGateway' ? 'race' : 'unconditional';
    }
    default:
      return undefined;
  }
}

const isIteration = ({ state, subject }: Replay): boolean => state.activations[subject?.parent ?? -1]?.role === 'loop';

/** A gateway that only merges has chosen nothing. */
export const isMere = (kind: Kind, node: FlowNode | undefined): boolean =>
  kind === 'unconditional' && (node?.outgoing.length ?? 0) < 2;

/** What the same command goes on to do with the activation: leave it by some flows, or park it. */
function outcomeOf({ entry: { events }, index }: Replay, { id }: Activation): { taken: string[]; failure?: string } {
  const taken: string[] = [];
  let isClosed = false;
  for (let at = index, event = events[at]; event; event = events[++at]) {
    if (isClosed && event.type !== 'FlowTaken') break;
    if (isClosed && event.type === 'FlowTaken') taken.push(event.elementId);
    if (!('activation' in event) || event.activation !== id) continue;
    if (event.type === 'IncidentRaised') return { taken, failure: event.message };
    isClosed = event.type === 'ElementCompleted' || event.type === 'ScopeClosed';
  }
  return { taken };
}

function decisionAt(replay: Replay, from: Activation, event: EventOf<'DecisionEvaluated'>): () => InstanceChoice {
  const { elementId, decisionId, version: decisionVersion, read = [] } = event;
  const after = replay.entry.events[replay.index + 1];
  const failure = after?.type === 'IncidentRaised' && after.activation === from.id ? after.message : undefined;
  const place = { ...replay.moment, elementId, ...replay.iterationOf(from), failure };
  const reads = valuesRead(
    replay,
    from,
    read.map((name) => ({ path: [name], isInFilter: true })),
  );
  return () => {
    const abridger = new Abridger();
    const trace = event.trace.map((decision) => ({
      ...decision,
      inputs: decision.inputs.map((input) => ({ ...input, value: abridger.of(input.value) })),
      matchedRules: decision.matchedRules.map((rule) => ({ ...rule, outputs: abridger.of(rule.outputs) })),
      result: abridger.of(decision.result),
    }));
    return { ...place, kind: 'decision', decisionId, decisionVersion, reads: reads(), trace, ...abridger.note };
  };
}

function routingAt(
  replay: Replay,
  from: Activation,
  node: FlowNode,
  kind: Exclude<Kind, 'decision'>,
): () => InstanceChoice {
  const { event } = replay;
  const { taken, failure } = outcomeOf(replay, from);
  const tested = event.type === 'ConditionsTested' ? event.conditions : undefined;
  const arrivedBy = replay.arrivals.get(from) ?? [];
  const place = { ...replay.moment, elementId: node.id, ...replay.iterationOf(from), failure };
  const branches = node.outgoing.map(({ id: flowId, targetId, isDefault, condition }) => {
    const test = tested?.find((one) => one.flowId === flowId);
    const wasRead = condition && (tested ? test !== undefined : failure !== undefined);
    const facts = { flowId, targetId, taken: taken.includes(flowId), isDefault, condition: condition?.source };
    const reads = valuesRead(replay, from, wasRead ? readingsIn(condition) : []);
    return () => ({ ...facts, result: test && test.result === true, reads: reads() });
  });
  return () => ({ ...place, kind, arrivedBy, branches: branches.map((make) => make()) });
}

/** The results and the values come from the history. The diagram only adds the flows that were not tested. */
export function choiceAt(replay: Replay, elementId: string | undefined): Found<InstanceChoice> | undefined {
  const { event, subject, process } = replay;
  const kind = kindOfChoice(replay);
  if (!kind || !subject) return undefined;
  const node = process.nodes.get(subject.elementId);
  if (!node || (elementId === undefined ? isMere(kind, node) : node.id !== elementId)) return undefined;
  if (event.type === 'DecisionEvaluated') return () => decisionAt(replay, subject, event);
  return kind === 'decision' ? undefined : () => routingAt(replay, subject, node, kind);
}
