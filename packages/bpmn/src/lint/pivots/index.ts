import { handlerIdOf } from '../../design/surroundings.ts';
import { effectRoleOf, type FlowNode, isContainer, type ThrowEvent } from '../../model/nodes.ts';
import type { Draft } from '../../read/draft.ts';
import { isEventSubProcess, isTransaction, type Rule } from '../rule.ts';
import { Aftermath } from './aftermath.ts';
import { Budget } from './budget.ts';
import { forerunnersOf } from './forerunners.ts';

/** For each scope around a pivot, its activities whose compensation the pivot bars, by id. */
type Barred = Map<FlowNode | undefined, Map<string, FlowNode>>;

/** Warns of a path that, once a pivot has completed, asks to compensate what came before it. */
export const compensationAfterPivots: Rule = (draft) => {
  const budget = new Budget();
  const reported = new Set<FlowNode>();
  for (const pivot of draft.nodes) {
    if (effectRoleOf(pivot) !== 'pivot' || budget.isSpent) continue;
    const aftermath = new Aftermath(pivot, draft, budget);
    const barred = barredBy(aftermath, draft, budget);
    for (const event of aftermath.arrivals.keys()) {
      const undone = 'results' in event && !budget.isSpent && undoneBy(event, barred, draft);
      if (!undone) continue;
      for (const turn of aftermath.turnsTowards(event)) {
        if (!reported.has(turn)) report(draft, turn, { pivot, event, undone });
        reported.add(turn);
      }
    }
  }
};

function barredBy({ lineage, completed }: Aftermath, draft: Draft, budget: Budget): Barred {
  const barred: Barred = new Map();
  for (const anchor of lineage) {
    const scope = draft.parentOf(anchor);
    if (!scope || !isContainer(scope)) break;
    const activities = forerunnersOf(anchor, scope, draft, budget);
    const holdsBarred = isContainer(anchor) && (handlerIdOf(anchor) !== undefined || barred.get(anchor)?.size);
    if (holdsBarred && completed.has(anchor)) activities.push(anchor);
    barred.set(scope, new Map(activities.map((activity) => [activity.id, activity])));
  }
  return barred;
}

function undoneBy(event: ThrowEvent, barred: Barred, draft: Draft): FlowNode | undefined {
  const within = (scope: FlowNode | undefined, id?: string): FlowNode | undefined =>
    id === undefined ? barred.get(scope)?.values().next().value : barred.get(scope)?.get(id);
  const home = draft.parentOf(event);
  const around = home && isEventSubProcess(home) ? draft.parentOf(home) : undefined;
  return event.results
    .map((result) => {
      if (result.kind === 'compensation') return within(home, result.activityId) ?? within(around, result.activityId);
      if (result.kind !== 'cancel') return undefined;
      let scope = home;
      while (scope && !isTransaction(scope)) scope = draft.parentOf(scope);
      return within(scope);
    })
    .find(Boolean);
}

function report(draft: Draft, turn: FlowNode, parts: Record<'pivot' | 'event' | 'undone', FlowNode>): void {
  const label = (part: keyof typeof parts): string => draft.sourceOf(parts[part]).label;
  const deed = turn === parts.event ? 'compensates' : `can lead to ${label('event')}, which compensates`;
  const cause = `${deed} ${label('undone')} after the pivot, ${label('pivot')}, has completed. The instance would park there.`;
  const mend = 'Lead this path forward, to a retry or a person; or compensate only later steps, by activityRef.';
  draft.sourceOf(turn).report('COMPENSATION_AFTER_PIVOT', `${cause} ${mend}`);
}
