import type { Run, Value } from '@millrace/feel';
import { BoxCompiler, boxesIn } from '../boxed/index.ts';
import { Compiler } from '../model/compiler.ts';
import { tracerOf } from '../trace.ts';
import { type Frame, GraphNode, type Resolve } from './node.ts';
import { Requirements } from './requirements.ts';

const STACK_LEVELS = 5;

export class DecisionNode extends GraphNode {
  readonly kind = 'decision';
  private decide: (frame: Frame, run: Run) => Value = () => null;
  /** What the trace shows as its inputs. A table shows its columns instead. */
  private tracedInputs: GraphNode[] = [];

  link(resolve: Resolve): void {
    const { element, model } = this;
    const requirements = new Requirements(this, resolve);
    this.prerequisites = requirements.nodes.filter(({ kind }) => kind === 'decision');
    if (boxesIn(element).length === 0) {
      const message = `The decision "${this.name}" has no logic, so its result is the variable of that name. Add a table or an expression, or pass the value in.`;
      model.reporter.warn(element, 'NO_DECISION_LOGIC', message);
      this.decide = (_frame, run): Value => this.readVariable(run) ?? run.warn(message);
      return;
    }
    if (!element.child('decisionTable')) {
      this.tracedInputs = requirements.nodes.filter(({ kind }) => kind === 'decision' || kind === 'input');
    }
    const compiler = new Compiler(model);
    for (const name of requirements.names) compiler.language.declare(name);
    const code = compiler.typed(new BoxCompiler(compiler).one(element), this.type, `The result of "${this.name}"`);
    this.decide = (frame, run): Value => code(requirements.scopeIn(frame), run);
  }

  valueIn(frame: Frame, run: Run): Value | undefined {
    if (frame.has(this)) return frame.get(this);
    run.spend(10 + this.prerequisites.length);
    run.enter(STACK_LEVELS);
    for (const prerequisite of this.prerequisites) prerequisite.valueIn(frame, run);
    const tracer = tracerOf(run);
    tracer?.begin(this.id, this.name);
    for (const input of this.tracedInputs) {
      const value = input.valueIn(frame, run);
      if (value !== undefined)
        tracer?.current?.inputs.push({ id: input.id, label: input.name, value: tracer.snapshot(value) });
    }
    const result = this.decide(frame, run);
    tracer?.end(result, 'always');
    run.leave(STACK_LEVELS);
    frame.set(this, result);
    return result;
  }
}
