import {
  Binding,
  type Code,
  describe,
  domainOf,
  ItemScope,
  PartialScope,
  type Run,
  type Scope,
  type Value,
} from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import type { Boxes } from './box.ts';

// Unlike their forms in FEEL's text, these boxes are null when a condition is neither a boolean nor null.

function isTruth(value: Value): boolean {
  return value === null || typeof value === 'boolean';
}

function notACondition(value: Value, run: Run): null {
  return run.warn(`A condition gave ${describe(value)}, where true or false is needed.`);
}

export function compileConditional(element: XmlElement, boxes: Boxes): Code {
  const condition = boxes.part(element, 'if');
  const [consequent, alternative] = [boxes.part(element, 'then'), boxes.part(element, 'else')];
  return (scope, run) => {
    const verdict = condition(scope, run);
    if (!isTruth(verdict)) return notACondition(verdict, run);
    return verdict === true ? consequent(scope, run) : alternative(scope, run);
  };
}

export function compileFilter(element: XmlElement, boxes: Boxes): Code {
  boxes.compiler.language.allowCalls('item');
  const [source, match] = [boxes.part(element, 'in'), boxes.part(element, 'match')];
  return (scope, run) => {
    const value = source(scope, run);
    if (value === null) return run.warn('Cannot filter null.');
    const kept: Value[] = [];
    for (const item of Array.isArray(value) ? value : [value]) {
      const verdict = match(new ItemScope(scope, item), run);
      if (!isTruth(verdict)) return notACondition(verdict, run);
      if (verdict === true) kept.push(item);
    }
    return kept;
  };
}

type Loop = (scope: Scope, run: Run) => Value[] | null;

/** The value of the part called `bodyName` for each item. */
function compileLoop(element: XmlElement, bodyName: string, boxes: Boxes): Loop {
  const name = element.attribute('iteratorVariable') ?? 'item';
  const source = boxes.part(element, 'in');
  boxes.compiler.language.declare(name);
  const body = boxes.part(element, bodyName);
  return (scope, run) => {
    const domain = domainOf(source(scope, run), run);
    if (!domain) return null;
    const results: Value[] = [];
    const outer = element.name === 'for' ? new PartialScope(scope, results) : scope;
    for (let index = 0; index < domain.length; index++) {
      results.push(body(new Binding(outer, name, domain.at(index) ?? null), run));
    }
    return results;
  };
}

export function compileFor(element: XmlElement, boxes: Boxes): Code {
  return compileLoop(element, 'return', boxes);
}

export function compileQuantifier(element: XmlElement, boxes: Boxes): Code {
  const loop = compileLoop(element, 'satisfies', boxes);
  const decisive = element.name === 'some';
  return (scope, run) => {
    const verdicts = loop(scope, run);
    if (!verdicts) return null;
    const stray = verdicts.find((verdict) => !isTruth(verdict));
    if (stray !== undefined) return notACondition(stray, run);
    if (verdicts.includes(decisive)) return decisive;
    return verdicts.includes(null) ? null : !decisive;
  };
}
