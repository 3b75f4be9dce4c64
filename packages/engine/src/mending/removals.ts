import { isActivity, type SequenceFlow } from '@millrace/bpmn';
import { Rejected } from '../commands/rejection.ts';
import { nameOf } from '../jobs/giving-up.ts';
import { terminate } from '../run/closing.ts';
import { hasToken } from '../run/flows.ts';
import { at, type Run } from '../run/run.ts';
import type { Activation } from '../state/activation.ts';
import { childrenOf, lineage, parentOf, ROOT } from '../state/instance.ts';
import { isInFlow, isInside, placeOf } from './places.ts';

/** A loop that goes on without one of its iterations still has a place for that one's result. */
function leaveBlankResult(run: Run, step: Activation): void {
  const [body, node] = [run.activation(step.parent), run.node(step.elementId)];
  const gathers = body.role === 'loop' && isActivity(node) && node.loop?.kind === 'multiInstance' && node.loop.output;
  if (gathers) run.emit({ type: 'ResultGathered', ...at(body), index: step.visit - 1, value: null });
}

/** The tokens that a move takes away. */
export class Removals {
  /** Each with all that is inside it. */
  readonly steps = new Set<Activation>();
  readonly flows = new Map<Activation, Set<SequenceFlow>>();
  private readonly run: Run;
  private readonly within: Activation | undefined;

  constructor(run: Run, ids: string[], within: Activation | undefined) {
    this.run = run;
    this.within = within;
    const inReach = Object.values(run.state.activations).filter(
      (one) => isInFlow(run, one) && (!within || isInside(run, one, within)),
    );
    for (const id of new Set(ids)) this.add(id, inReach);
  }

  takes(activation: Activation): boolean {
    return lineage(this.run.state, activation).some((one) => this.steps.has(one));
  }

  /** The activations that lose a token, at any depth. */
  losers(): Set<Activation> {
    return new Set([...this.steps, ...this.flows.keys()].flatMap((one) => lineage(this.run.state, one)));
  }

  empties(scope: Activation): boolean {
    const taken = this.flows.get(scope)?.size ?? 0;
    return (
      Object.keys(scope.tokens ?? {}).length === taken &&
      childrenOf(this.run.state, scope).every((child) => this.steps.has(child))
    );
  }

  /** A sub-process that loses its last token goes too. Left open, it would complete and send a token of its own on. */
  takeEmptied(gainers: Set<Activation>): void {
    const { within } = this;
    const innermostFirst = [...this.losers()].sort((one, other) => other.id - one.id);
    for (const scope of innermostFirst) {
      if (gainers.has(scope) || this.takes(scope) || !this.empties(scope)) continue;
      const goesOnLooping = scope.role === 'loop' && within !== undefined && scope.id < within.id;
      const mayIdle = scope.role === 'scope' && scope.progress !== undefined && gainers.size === 0;
      if (goesOnLooping || mayIdle) continue;
      if (scope.id === ROOT) throw noTokenLeft();
      this.steps.add(scope);
    }
  }

  carryOut(): void {
    const { run } = this;
    for (const [scope, flows] of this.flows) {
      if (this.takes(scope)) continue;
      for (const flow of flows) {
        while (hasToken(scope, flow)) run.emit({ type: 'TokenRemoved', scope: scope.id, elementId: flow.id });
      }
      run.settleLater(scope.id);
    }
    const outermost = [...this.steps].filter((step) => !this.takes(parentOf(run.state, step) ?? step));
    for (const step of outermost) {
      leaveBlankResult(run, step);
      terminate(run, step);
      run.settleLater(step.parent ?? ROOT);
    }
  }

  private add(id: string, inReach: Activation[]): void {
    const { node, flow } = placeOf(this.run, id);
    if (node.kind === 'process') throw noTokenLeft();
    const steps = flow ? [] : inReach.filter(({ elementId }) => elementId === id);
    const waiting = inReach.flatMap((scope) =>
      (flow ? [flow] : node.incoming).filter((one) => hasToken(scope, one)).map((one) => ({ scope, flow: one })),
    );
    if (steps.length + waiting.length === 0) {
      const where = this.within ? ` within event ${this.within.id}` : '';
      const message = `${nameOf(this.run, { elementId: id })} has no token${where}. See where the instance stands now.`;
      throw new Rejected('conflict', 'NO_TOKEN', message);
    }
    for (const step of steps) this.steps.add(step);
    for (const token of waiting)
      this.flows.set(token.scope, (this.flows.get(token.scope) ?? new Set()).add(token.flow));
  }
}

const noTokenLeft = (): Rejected =>
  new Rejected(
    'conflict',
    'NO_TOKEN_LEFT',
    'That would leave the instance without a token. Give another element one, or cancel or terminate the instance.',
  );
