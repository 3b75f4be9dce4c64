import { addTo } from '../../collections.ts';
import { jobOf } from '../../design/jobs.ts';
import { isCompensationSubProcess } from '../../design/surroundings.ts';
import type { Trigger } from '../../model/events.ts';
import { type CatchEvent, type FlowNode, isContainer } from '../../model/nodes.ts';
import type { Draft } from '../../read/draft.ts';
import { entriesOf, type Step } from '../paths.ts';
import { catches, isEventSubProcess, watchersOf } from '../rule.ts';
import type { Budget } from './budget.ts';

type Matches = (trigger: Trigger) => boolean;

const FROM_OUTSIDE = new Set(['timer', 'message', 'signal', 'conditional']);
const WAITING = new Set(['jobTask', 'userTask', 'receiveTask', 'callActivity', 'catchEvent', 'adHocSubProcess']);
/** After these, the scope does not complete. */
const ABRUPT = new Set(['error', 'cancel', 'continueAsNew']);

const waits = (node: FlowNode): boolean =>
  jobOf(node) !== undefined || (WAITING.has(node.kind) && !('triggers' in node && node.triggers.length === 0));

/**
 * What a node can throw at the scopes around it. A worker could throw any code, but a catch of one code is taken to be
 * meant for this job only if the job's own settings name it.
 */
function throwsOf(node: FlowNode): Matches[] {
  const job = jobOf(node);
  const thrown: Matches[] = [];
  if (job || node.kind === 'callActivity') thrown.push((trigger) => trigger.kind === 'error' && !trigger.code);
  if (node.kind === 'callActivity') thrown.push((trigger) => trigger.kind === 'escalation' && !trigger.code);
  if (job) {
    const codes = new Set([
      ...job.retry.nonRetryable,
      ...(Object.values(job.timeouts).some(Boolean) ? ['Timeout'] : []),
    ]);
    thrown.push((trigger) => trigger.kind === 'error' && trigger.code !== undefined && codes.has(trigger.code));
  }
  for (const result of 'results' in node ? node.results : []) {
    if (result.kind === 'cancel') thrown.push(({ kind }) => kind === 'cancel');
    if (result.kind !== 'error' && result.kind !== 'escalation') continue;
    const fits = (code?: string): boolean => !code || typeof result.code !== 'string' || code === result.code;
    thrown.push((trigger) => trigger.kind === result.kind && fits(trigger.code));
  }
  return thrown;
}

/** All that can happen once a pivot has completed. */
export class Aftermath {
  /** Each step, with those that lead to it. */
  readonly arrivals = new Map<Step, Step[]>();
  /** The pivot, and those scopes around it that can go on to complete. */
  readonly completed = new Set<FlowNode>();
  /** The pivot and the scopes around it, from the inside out. */
  readonly lineage: ReadonlySet<FlowNode>;
  readonly #pivot: FlowNode;
  readonly #draft: Draft;
  readonly #budget: Budget;

  constructor(pivot: FlowNode, draft: Draft, budget: Budget) {
    this.#pivot = pivot;
    this.#draft = draft;
    this.#budget = budget;
    this.lineage = new Set(this.#outwardsFrom(pivot));
    this.#reach(pivot, this.#onLeaving(pivot));
    // A Map's iteration also visits what is added during it.
    for (const step of this.arrivals.keys()) {
      if (budget.isSpent) break;
      this.#reach(step, this.#after(step));
    }
  }

  /**
   * Where the paths to an event turn off: at a step through its boundary event, or at an event that watches a scope
   * around the pivot. If the ordinary flow leads there, that is the event itself.
   */
  turnsTowards(event: FlowNode): Set<FlowNode> {
    const turns = new Set<FlowNode>();
    const seen = new Set<Step>([event]);
    for (const step of seen) {
      this.#budget.spend(1);
      const turn = step === this.#pivot ? event : 'interrupting' in step ? this.#turnAt(step) : undefined;
      if (turn) turns.add(turn);
      else for (const earlier of this.arrivals.get(step) ?? []) seen.add(earlier);
    }
    return turns;
  }

  #turnAt(event: CatchEvent): FlowNode | undefined {
    if (event.kind === 'startEvent') return isEventSubProcess(this.#draft.parentOf(event)) ? event : undefined;
    const host = this.#draft.find(event.attachedToId);
    return host && this.lineage.has(host) ? event : host;
  }

  #reach(from: Step, steps: Step[]): void {
    this.#budget.spend(1 + steps.length);
    for (const step of steps) addTo(this.arrivals, step, from);
  }

  *#outwardsFrom(node: FlowNode): Generator<FlowNode> {
    for (let scope: FlowNode | undefined = node; scope; scope = this.#draft.parentOf(scope)) yield scope;
  }

  #after(step: Step): Step[] {
    if (!('kind' in step)) return [this.#draft.find(step.targetId)].filter((node) => node !== undefined);
    // A loop that comes round to the pivot, or to a scope around it, starts that afresh.
    if (this.lineage.has(step)) return [];
    const boundary = watchersOf(step).boundary.filter((event) => !catches(event, 'compensation'));
    const inside = isContainer(step) ? entriesOf(step).filter((entry) => !isCompensationSubProcess(entry)) : [];
    const onward = inside.some((entry) => !isEventSubProcess(entry)) ? [] : this.#onLeaving(step);
    return [...boundary, ...inside, ...onward, ...this.#cuttingInto(step)];
  }

  #onLeaving(node: FlowNode): Step[] {
    const last = 'results' in node ? node.results.at(-1) : undefined;
    if (last?.kind === 'link') return [this.#draft.find(last.catchId)].filter((event) => event !== undefined);
    if (last && ABRUPT.has(last.kind)) return [];
    if (this.lineage.has(node)) this.completed.add(node);
    const parent = this.#draft.parentOf(node);
    return node.outgoing.length > 0 || !parent ? node.outgoing : this.#onLeaving(parent);
  }

  /** The events on the scopes around the pivot that can occur while `node` runs. */
  #cuttingInto(node: FlowNode): CatchEvent[] {
    const watchers: CatchEvent[][] = [];
    let inner: FlowNode | undefined;
    for (const scope of this.#outwardsFrom(node)) {
      const { boundary, inside } = watchersOf(scope);
      this.#budget.spend(1 + boundary.length + inside.length);
      watchers.push(isEventSubProcess(inner) ? [] : inside, boundary);
      inner = scope;
    }
    const matching = (events: CatchEvent[], matches: Matches): CatchEvent[] =>
      events.filter(({ triggers }) => triggers.some(matches));
    const nearest = (matches: Matches): CatchEvent[] =>
      watchers.map((events) => matching(events, matches)).find(({ length }) => length > 0) ?? [];
    return [
      ...throwsOf(node).flatMap(nearest),
      ...(waits(node) ? matching(watchers.flat(), ({ kind }) => FROM_OUTSIDE.has(kind)) : []),
    ];
  }
}
