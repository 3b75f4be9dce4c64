import type { Run } from '../run.ts';
import type { Code, Scope } from '../scope.ts';
import { costOf, type NodeOf } from '../syntax/ast.ts';
import { type FeelNumber, isInteger, toDouble } from '../values/number.ts';
import { entryOf, isContext, isNumber, type Value } from '../values/value.ts';
import type { Compiler } from './compiler.ts';

/** Shows an item as `item`, and its entries under their own names. */
export class ItemScope implements Scope {
  constructor(
    readonly parent: Scope,
    private readonly item: Value,
  ) {}

  own(name: string): Value | undefined {
    const entry = isContext(this.item) ? entryOf(this.item, name) : undefined;
    return entry === undefined && name === 'item' ? this.item : entry;
  }
}

export function compileFilter(node: NodeOf<'filter'>, compiler: Compiler): Code {
  const operand = compiler.compile(node.operand);
  const condition = compiler.compile(node.condition);
  const { steps } = costOf(node.condition);
  return (scope, run) => {
    const value = operand(scope, run);
    if (value === null) return run.warn('Cannot filter or index null.');
    const items = Array.isArray(value) ? value : [value];
    if (items.length === 0) return filterNothing(condition, scope, run);
    const kept: Value[] = [];
    for (let index = 0; index < items.length; index++) {
      run.spend(steps);
      const item = items[index] ?? null;
      const verdict = condition(new ItemScope(scope, item), run);
      // Only its value tells an index from a condition.
      if (index === 0 && isNumber(verdict)) return itemAt(items, verdict, run);
      if (verdict === true) kept.push(item);
    }
    return kept;
  };
}

function filterNothing(condition: Code, scope: Scope, run: Run): Value {
  const warningCount = run.warnings.length;
  const verdict = condition(new ItemScope(scope, null), run);
  run.warnings.length = warningCount;
  return isNumber(verdict) ? itemAt([], verdict, run) : [];
}

function itemAt(items: Value[], position: FeelNumber, run: Run): Value {
  const index = toDouble(position);
  const item = isInteger(position) && index !== 0 ? items.at(index > 0 ? index - 1 : index) : undefined;
  return item === undefined ? run.warn(`A list of ${items.length} has no item at position ${index}.`) : item;
}
