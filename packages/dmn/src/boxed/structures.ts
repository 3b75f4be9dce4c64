import { type Code, ContextScope, newContext } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import { textOf } from '../model/compiler.ts';
import { placeOf } from '../model/reporter.ts';
import type { Boxes } from './box.ts';

/** Each entry sees those before it. A last entry without a name is the result of the whole. */
export function compileContext(element: XmlElement, boxes: Boxes): Code {
  const { compiler } = boxes;
  const entries = new Map<string, Code>();
  let result: Code | undefined;
  let fault: Code | undefined;
  // A function runs late enough to call itself, and the functions after it.
  for (const entry of element.childrenNamed('contextEntry').filter(holdsFunction)) {
    compiler.language.allowCalls(entry.child('variable')?.attribute('name') ?? '');
  }
  for (const entry of element.childrenNamed('contextEntry')) {
    const variable = entry.child('variable');
    const name = variable?.attribute('name');
    if (result) {
      const message = `A context in ${placeOf(entry)} has an entry after its result. Name every entry but the last.`;
      fault = compiler.model.reporter.error(entry, 'INVALID_EXPRESSION', message);
    } else if (name !== undefined && entries.has(name)) {
      const message = `A context in ${placeOf(entry)} has two entries called "${name}", so it is null. Rename one.`;
      compiler.model.reporter.warn(entry, 'DUPLICATE_NAME', message);
      fault = (_scope, run): null => run.warn(message);
    }
    if (name === undefined) {
      result = boxes.one(entry);
      continue;
    }
    // Only a function can use its own name. Elsewhere an entry called "a - b" may well hold that very subtraction.
    if (entry.child('functionDefinition')) compiler.language.declare(name);
    entries.set(name, compiler.typed(boxes.one(entry), compiler.model.types.of(variable), `The entry "${name}"`));
    compiler.language.declare(name);
  }
  if (fault) return fault;
  return (scope, run) => {
    run.spend(entries.size);
    const context = newContext();
    const inner = new ContextScope(scope, context);
    for (const [name, code] of entries) context[name] = code(inner, run);
    return result ? result(inner, run) : context;
  };
}

function holdsFunction(entry: XmlElement): boolean {
  const literal = entry.child('literalExpression');
  return literal ? /\bfunction\s*\(/.test(textOf(literal)) : entry.child('functionDefinition') !== undefined;
}

export function compileList(element: XmlElement, boxes: Boxes): Code {
  const items = boxes.all(element);
  return (scope, run) => items.map((item) => item(scope, run));
}

export function compileRelation(element: XmlElement, boxes: Boxes): Code {
  const { compiler } = boxes;
  const columns = element
    .childrenNamed('column')
    .map((column) => ({ name: column.attribute('name') ?? '', type: compiler.model.types.of(column) }));
  const rows = element.childrenNamed('row').map((row, rowIndex): Code => {
    const codes = boxes.all(row);
    if (codes.length !== columns.length) {
      const message = `Row ${rowIndex + 1} of a relation in ${placeOf(row)} has ${codes.length} cells for ${columns.length} columns. Give it one for each.`;
      return compiler.model.reporter.error(row, 'INVALID_EXPRESSION', message);
    }
    const cells = columns.flatMap(({ name, type }, index) => {
      const code = codes[index];
      return code ? [{ name, code: compiler.typed(code, type, `The column "${name}"`) }] : [];
    });
    return (scope, run) => {
      run.spend(1);
      const context = newContext();
      for (const { name, code } of cells) context[name] = code(scope, run);
      return context;
    };
  });
  return (scope, run) => rows.map((row) => row(scope, run));
}
