import { coerce, entryOf } from '@millrace/feel';
import { resultTypeOf } from '../model/types.ts';
import { InvocableNode, type Parameter } from './invocable-node.ts';
import type { Frame, GraphNode, Resolve } from './node.ts';
import { contextOf } from './requirements.ts';

export class ServiceNode extends InvocableNode {
  readonly kind = 'service';

  link(resolve: Resolve): void {
    const nodesNamed = (name: string): GraphNode[] =>
      this.element.childrenNamed(name).flatMap((reference) => resolve(reference) ?? []);
    const inputs = [...nodesNamed('inputData'), ...nodesNamed('inputDecision')];
    const outputs = nodesNamed('outputDecision');
    nodesNamed('encapsulatedDecision');
    if (!this.element.child('outputDecision')) {
      const message = `The decision service "${this.name}" has no output decision, so its result is empty. Add one.`;
      this.model.reporter.warn(this.element, 'NO_DECISION_LOGIC', message);
    }
    const parameters = inputs.map((node): Parameter => ({
      name: node.variableName,
      type: node.type,
      given: (run) => node.givenValue(run),
    }));
    const resultType = resultTypeOf(this.type);
    this.define(parameters, (bound, run) => {
      const frame: Frame = new Map(inputs.map((node) => [node, entryOf(bound, node.variableName)]));
      const result = outputs.length === 1 ? (outputs[0]?.valueIn(frame, run) ?? null) : contextOf(outputs, frame, run);
      return coerce(result, resultType, `The result of "${this.name}"`, run);
    });
  }
}
