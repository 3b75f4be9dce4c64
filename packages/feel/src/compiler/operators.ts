import type { Code } from '../scope.ts';
import type { NodeOf } from '../syntax/ast.ts';
import { calculate } from '../values/arithmetic.ts';
import { both, compare, either, rangeIncludes } from '../values/compare.ts';
import { conforms } from '../values/types.ts';
import { Range } from '../values/value.ts';
import type { Compiler } from './compiler.ts';
import { compileTests } from './unary-tests.ts';

export function compileBinary(node: NodeOf<'binary'>, compiler: Compiler): Code {
  const { operator } = node;
  const left = compiler.compile(node.left);
  if (operator === 'in') {
    const test = compileTests(node.right.kind === 'tests' ? node.right.items : [node.right], compiler, false);
    return (scope, run) => test(left(scope, run), scope, run);
  }
  const right = compiler.compile(node.right);
  switch (operator) {
    case 'and':
      return (scope, run) => {
        const first = left(scope, run);
        return first === false ? false : both(first, right(scope, run));
      };
    case 'or':
      return (scope, run) => {
        const first = left(scope, run);
        return first === true ? true : either(first, right(scope, run));
      };
    case '+':
    case '-':
    case '*':
    case '/':
    case '**':
      return (scope, run) => calculate(operator, left(scope, run), right(scope, run), run);
    default:
      return (scope, run) => compare(operator, left(scope, run), right(scope, run), run);
  }
}

export function compileBetween(node: NodeOf<'between'>, compiler: Compiler): Code {
  const operand = compiler.compile(node.operand);
  const [low, high] = [compiler.compile(node.low), compiler.compile(node.high)];
  return (scope, run) => {
    const value = operand(scope, run);
    return rangeIncludes(new Range(low(scope, run), high(scope, run), true, true), value, run);
  };
}

export function compileInstanceOf(node: NodeOf<'instanceOf'>, compiler: Compiler): Code {
  const operand = compiler.compile(node.operand);
  const type = compiler.type(node.type);
  if (!type) return (_scope, run) => run.warn('The type after "instance of" does not exist.');
  return (scope, run) => {
    const value = operand(scope, run);
    return value === null ? type.kind === 'null' : conforms(value, type, run, false);
  };
}

export function compileInterval(node: NodeOf<'interval'>, compiler: Compiler): Code {
  const [start, end] = [compiler.compile(node.start), compiler.compile(node.end)];
  const { startIncluded, endIncluded } = node;
  return (scope, run) => new Range(start(scope, run), end(scope, run), startIncluded, endIncluded);
}

export function compileUnaryTest({ operator, operand }: NodeOf<'unaryTest'>, compiler: Compiler): Code {
  const endpoint = compiler.compile(operand);
  const [hasStart, hasEnd] = [!operator.startsWith('<'), !operator.startsWith('>')];
  const included = operator.endsWith('=') && operator !== '!=';
  return (scope, run) => {
    const value = endpoint(scope, run);
    return new Range(
      hasStart ? value : null,
      hasEnd ? value : null,
      hasStart && included,
      hasEnd && included,
      operator,
    );
  };
}
