import { ANY, type Code } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import type { Compiler } from '../model/compiler.ts';
import { placeOf } from '../model/reporter.ts';
import { compileTable } from '../tables/read-table.ts';
import type { Boxes, CompileBox } from './box.ts';
import { compileConditional, compileFilter, compileFor, compileQuantifier } from './control.ts';
import { compileFunctionDefinition, compileInvocation } from './functions.ts';
import { compileContext, compileList, compileRelation } from './structures.ts';

const BOXES = new Map<string, CompileBox>([
  ['literalExpression', (element, { compiler }): Code => compiler.expression(element)],
  ['decisionTable', (element, { compiler }): Code => compileTable(element, compiler)],
  ['context', compileContext],
  ['list', compileList],
  ['relation', compileRelation],
  ['invocation', compileInvocation],
  ['functionDefinition', compileFunctionDefinition],
  ['conditional', compileConditional],
  ['filter', compileFilter],
  ['for', compileFor],
  ['some', compileQuantifier],
  ['every', compileQuantifier],
]);

const STACK_LEVELS = 6;

export function boxesIn(parent: XmlElement): XmlElement[] {
  return parent.children.filter((child) => child.namespace === parent.namespace && BOXES.has(child.name));
}

export class BoxCompiler implements Boxes {
  constructor(readonly compiler: Compiler) {}

  all(parent: XmlElement): Code[] {
    return boxesIn(parent).map((element) => this.compile(element));
  }

  one(parent: XmlElement | undefined): Code {
    const [element, extra] = parent ? boxesIn(parent) : [];
    if (!extra) return element ? this.compile(element) : (): null => null;
    const message = `${placeOf(extra)} has two expressions where one belongs. Remove one, or put them in a context.`;
    return this.compiler.model.reporter.error(extra, 'INVALID_EXPRESSION', message);
  }

  part(parent: XmlElement, name: string): Code {
    const child = parent.child(name);
    if (child && boxesIn(child).length > 0) return this.one(child);
    const message = `The "${parent.name}" box in ${placeOf(parent)} has no "${name}" part. Add it.`;
    return this.compiler.model.reporter.error(parent, 'INVALID_EXPRESSION', message);
  }

  private compile(element: XmlElement): Code {
    const untyped = BOXES.get(element.name)?.(element, this) ?? ((): null => null);
    // Tools disagree on whether a function's or a table's type is that of the whole, or of what it gives.
    const hasOwnType = element.name !== 'functionDefinition' && element.name !== 'decisionTable';
    const type = hasOwnType ? this.compiler.model.types.of(element) : ANY;
    const code = this.compiler.typed(untyped, type, `An expression in ${placeOf(element)}`);
    return (scope, run) => {
      run.spend(2);
      run.enter(STACK_LEVELS);
      const value = code(scope, run);
      run.leave(STACK_LEVELS);
      return value;
    };
  }
}
