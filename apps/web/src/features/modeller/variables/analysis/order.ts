import { groupBy } from './group-by.ts';
import { idIn, isOn, type Step } from './steps.ts';

const linkOf = ({ element }: Step): string | undefined => element.child('linkEventDefinition')?.attribute('name');

/** Which steps may come before which. */
export class Order {
  private readonly inside: Map<Step | undefined, Step[]>;
  private readonly justBefore: Map<Step, Step[]>;

  constructor(steps: readonly Step[]) {
    this.inside = groupBy(steps, (step) => step.parent);
    this.justBefore = new Map(steps.map((step): [Step, Step[]] => [step, []]));
    for (const [parent, inside] of this.inside) if (parent) this.join(parent, inside);
  }

  /** The steps that may have finished once `entered` have begun and `worked` have done their work, the nearest first. */
  *finished(entered: readonly Step[], worked: readonly Step[]): Generator<Step> {
    const [begun, finished] = [new Set(entered), new Set<Step>()];
    const { inside } = this;
    function* finish(step: Step): Generator<Step> {
      if (finished.has(step)) return;
      finished.add(step);
      begun.add(step);
      yield step;
      for (const child of inside.get(step) ?? []) yield* finish(child);
    }
    for (const step of worked) yield* finish(step);
    for (const step of begun) {
      if (step.parent) begun.add(step.parent);
      for (const earlier of this.justBefore.get(step) ?? []) yield* finish(earlier);
    }
  }

  private join(parent: Step, inside: Step[]): void {
    const byId = new Map(inside.map((step) => [step.id, step]));
    for (const step of inside) {
      const { element } = step;
      const [source, target, host] = ['sourceRef', 'targetRef', 'attachedToRef'].map((name) =>
        byId.get(idIn(element.attribute(name))),
      );
      if (target) this.justBefore.get(target)?.push(step);
      const isAnyTime = ['triggeredByEvent', 'isForCompensation'].some((name) => isOn(element.attribute(name), false));
      const links = linkOf(step) === undefined ? [] : inside.filter((other) => linkOf(other) === linkOf(step));
      const others = isAnyTime || parent.element.name === 'adHocSubProcess' ? inside : links;
      this.justBefore.get(step)?.push(...[source, host].filter((each) => each !== undefined), ...others);
    }
  }
}
