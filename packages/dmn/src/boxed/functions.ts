import {
  builtInFunction,
  type Code,
  ContextScope,
  defineFunction,
  describe,
  FeelFunction,
  type FormalParameter,
} from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import { textOf } from '../model/compiler.ts';
import { failWith, placeOf } from '../model/reporter.ts';
import { resultTypeOf } from '../model/types.ts';
import type { Boxes } from './box.ts';

/** The boxes of the body pay for themselves. */
export const BOXED_CALL_COST = { steps: 2, depth: 4 };

export interface FunctionParts {
  parameters: Required<FormalParameter>[];
  body: Code;
}

/** Reads a `functionDefinition`, or a knowledge model's `encapsulatedLogic`. */
export function readFunction(element: XmlElement, boxes: Boxes): FunctionParts {
  const { compiler } = boxes;
  const { types, reporter } = compiler.model;
  const parameters = element
    .childrenNamed('formalParameter')
    .map((parameter) => ({ name: parameter.attribute('name') ?? '', type: types.of(parameter) }));
  for (const { name } of parameters) compiler.language.declare(name);
  // DMN 1.1 has no such attribute, so its tools put one in their own namespace.
  const kind = element.attributes.find(({ name }) => name === 'kind')?.value ?? 'FEEL';
  if (!/^F(?:EEL)?$/i.test(kind)) {
    const message = `${placeOf(element)} has a function of the kind ${kind}, so an evaluation that calls it fails. Write it in FEEL.`;
    reporter.warn(element, 'EXTERNAL_FUNCTION', message);
    return { parameters, body: failWith(message) };
  }
  const what = `The result of a function in ${placeOf(element)}`;
  return { parameters, body: compiler.typed(boxes.one(element), resultTypeOf(types.of(element)), what) };
}

export function compileFunctionDefinition(element: XmlElement, boxes: Boxes): Code {
  const { parameters, body } = readFunction(element, boxes);
  const enforced = parameters.map(({ name, type }) => ({ name, type: boxes.compiler.enforced(type) }));
  return (scope, outerRun) => {
    outerRun.spend(enforced.length);
    return defineFunction(enforced, BOXED_CALL_COST, (bound, run) => body(new ContextScope(scope, bound), run));
  };
}

export function compileInvocation(element: XmlElement, boxes: Boxes): Code {
  const callee = boxes.one(element);
  const literal = element.child('literalExpression');
  const builtIn = literal && builtInFunction(textOf(literal));
  const bindings = element.childrenNamed('binding');
  const names = bindings.map((binding) => binding.child('parameter')?.attribute('name') ?? '');
  const codes = bindings.map((binding) => boxes.one(binding));
  return (scope, run) => {
    const warningCount = run.warnings.length;
    let target = callee(scope, run);
    if (builtIn && !(target instanceof FeelFunction)) {
      run.warnings.length = warningCount;
      target = builtIn;
    }
    if (!(target instanceof FeelFunction))
      return run.warn(`${placeOf(element)} invokes ${describe(target)}, not a function.`);
    run.spend(codes.length);
    return target.invoke(
      codes.map((code) => code(scope, run)),
      names,
      run,
    );
  };
}
