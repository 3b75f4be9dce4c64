import {
  type Context,
  defineFunction,
  type FeelFunction,
  type FormalParameter,
  type Run,
  type Value,
} from '@millrace/feel';
import { BOXED_CALL_COST } from '../boxed/functions.ts';
import { tracerOf } from '../trace.ts';
import { GraphNode } from './node.ts';

export interface Parameter extends FormalParameter {
  /** Its value when the node is evaluated from outside. */
  given(run: Run): Value | undefined;
}

/** A node whose value is a function. From outside, it is called with the variables that its parameters name. */
export abstract class InvocableNode extends GraphNode {
  private parameters: Parameter[] = [];
  private function: FeelFunction | undefined;
  private body: (bound: Context, run: Run) => Value = () => null;

  protected define(parameters: Parameter[], body: (bound: Context, run: Run) => Value): void {
    this.parameters = parameters;
    this.body = body;
    this.function = defineFunction(parameters, BOXED_CALL_COST, (bound, run) => {
      const tracer = tracerOf(run);
      tracer?.begin(this.id, this.name);
      const result = body(bound, run);
      tracer?.end(result, 'ifItRanATable');
      return result;
    });
  }

  valueIn(): Value | undefined {
    return this.function;
  }

  override evaluateAlone(run: Run): Value {
    const tracer = tracerOf(run);
    tracer?.begin(this.id, this.name);
    const values = this.parameters.map((parameter) => {
      const value = parameter.given(run);
      if (value === undefined) return run.warn(`There is no variable "${parameter.name}".`);
      tracer?.current?.inputs.push({ label: parameter.name, value: tracer.snapshot(value) });
      return value;
    });
    const result = defineFunction(this.parameters, BOXED_CALL_COST, this.body).invoke(values, undefined, run);
    tracer?.end(result, 'always');
    return result;
  }
}
