import type { Json, PathStep } from '@millrace/api';
import type { Process } from '@millrace/bpmn';
import { openWaits } from '@millrace/engine';
import { isMere, kindOfChoice } from './choices.ts';
import type { Replay } from './replay.ts';

type Count = Exclude<keyof PathStep, 'elementId'>;

const untrodden = (elementId: string): PathStep => ({
  elementId,
  entered: 0,
  completed: 0,
  interrupted: 0,
  compensated: 0,
  active: 0,
  parked: 0,
  choices: 0,
});

/** Follows a replay, and counts what has happened at each element of the version that the instance is on. */
export class Path {
  /** By the number of the effect. The state does not keep them. */
  readonly receipts = new Map<number, Json>();
  /** In the order in which they were last reached. */
  private steps = new Map<string, PathStep>();
  private process: Process | undefined;

  note(replay: Replay): void {
    const { event, process, subject } = replay;
    if (this.process && event.type === 'InstanceMigrated')
      this.carryOver(this.process, process, new Map(Object.entries(event.renamed ?? {})));
    this.process = process;
    const kind = kindOfChoice(replay);
    if (kind && subject && !isMere(kind, process.nodes.get(subject.elementId)))
      this.count(subject.elementId, 'choices');
    switch (event.type) {
      case 'ElementEntered':
      case 'FlowTaken':
        return this.count(event.elementId, 'entered');
      case 'ElementCompleted':
        return this.count(event.elementId, 'completed');
      case 'ElementTerminated':
        return this.count(event.elementId, 'interrupted');
      case 'ActivityCompensated':
        return this.count(event.elementId, 'compensated');
      // A loop over nothing has been passed all the same.
      case 'LoopEntered':
        this.stepAt(event.elementId);
        return;
      case 'EffectChanged':
        if (event.receipt !== undefined) this.receipts.set(event.effect, event.receipt);
        return;
      default:
    }
  }

  /** Call it once, at the end. */
  result({ state, process }: Replay): PathStep[] {
    for (const { elementId, role, children } of Object.values(state.activations)) {
      const isBetweenIterations = role === 'loop' && children.length === 0;
      if (role === 'step' || role === 'scope' || isBetweenIterations) this.stepAt(elementId).active++;
    }
    for (const { elementId } of openWaits(state, 'incident')) this.stepAt(elementId).parked++;
    this.steps.delete(process.id);
    return [...this.steps.values()];
  }

  private stepAt(elementId: string): PathStep {
    const step = this.steps.get(elementId) ?? untrodden(elementId);
    this.steps.delete(elementId);
    this.steps.set(elementId, step);
    return step;
  }

  private count(elementId: string, what: Count): void {
    this.stepAt(elementId)[what]++;
  }

  /** After a migration, a flow counts as taken only if it still leads from and to the same elements. */
  private carryOver(from: Process, to: Process, mapping: ReadonlyMap<string, string>): void {
    const mapped = (id: string): string => mapping.get(id) ?? id;
    const counterpartOf = (id: string): string | undefined => {
      const flow = from.flows.get(id);
      if (!flow) return to.nodes.get(mapped(id))?.id;
      const alike = to.nodes
        .get(mapped(flow.sourceId))
        ?.outgoing.filter((one) => one.targetId === mapped(flow.targetId));
      return (alike?.find((one) => one.id === id) ?? alike?.[0])?.id;
    };
    const steps = [...this.steps.values()];
    this.steps = new Map();
    for (const { elementId, ...counts } of steps) {
      const counterpart = counterpartOf(elementId);
      if (counterpart === undefined) continue;
      const step = this.stepAt(counterpart);
      for (const [what, count] of Object.entries(counts)) step[what as Count] += count;
    }
  }
}
