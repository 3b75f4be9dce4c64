import { ContextScope, revive } from '@millrace/feel';
import { readFunction } from '../boxed/functions.ts';
import { BoxCompiler } from '../boxed/index.ts';
import { Compiler } from '../model/compiler.ts';
import { resultTypeOf } from '../model/types.ts';
import { InvocableNode, type Parameter } from './invocable-node.ts';
import type { Resolve } from './node.ts';
import { Requirements } from './requirements.ts';

export class KnowledgeNode extends InvocableNode {
  readonly kind = 'knowledgeModel';

  link(resolve: Resolve): void {
    const requirements = new Requirements(this, resolve);
    const logic = this.element.child('encapsulatedLogic');
    if (!logic) {
      const message = `The knowledge model "${this.name}" has no logic, so it gives null. Add its parameters and body.`;
      this.model.reporter.warn(this.element, 'NO_DECISION_LOGIC', message);
      this.define([], (_bound, run) => run.warn(message));
      return;
    }
    const compiler = new Compiler(this.model);
    for (const name of requirements.names) compiler.language.declare(name);
    const parts = readFunction(logic, new BoxCompiler(compiler));
    const body = compiler.typed(parts.body, resultTypeOf(this.type), `The result of "${this.name}"`);
    const parameters = parts.parameters.map(({ name, type }): Parameter => ({
      name,
      type: compiler.enforced(type),
      given: (run) => {
        const value = run.environment.variable(name);
        return value === undefined ? undefined : revive(value, type, run);
      },
    }));
    this.define(parameters, (bound, run) => body(new ContextScope(requirements.scopeIn(new Map()), bound), run));
  }
}
