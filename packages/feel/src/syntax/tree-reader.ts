import type { SyntaxNode } from '@lezer/common';
import type { BinaryOperator, ComparisonOperator, Iteration, Node, TypeNode, UnaryTestsNode } from './ast.ts';
import { between, binary, unaryTest } from './precedence.ts';
import { MAX_NESTING, tooDeep, unexpectedAt } from './syntax-error.ts';

/** Turns the parser's concrete tree into the nodes of `ast.ts`. */
export class TreeReader {
  private depth = 0;

  constructor(
    private readonly source: string,
    private readonly masked: string,
    private readonly texts: ReadonlyMap<number, string>,
  ) {}

  expression(top: SyntaxNode): Node {
    return this.read(this.child(top, 0));
  }

  unaryTests(top: SyntaxNode): UnaryTestsNode {
    const list = top.getChild('PositiveUnaryTests');
    return { negated: top.getChild('not') !== null, tests: list ? this.readAll(childrenOf(list)) : [] };
  }

  private read(node: SyntaxNode): Node {
    return this.nested(node, () => this.readOperator(node) ?? this.readStructure(node) ?? this.readAtom(node));
  }

  private nested<T>(node: SyntaxNode, read: () => T): T {
    if (++this.depth > MAX_NESTING) throw tooDeep(node.from);
    const result = read();
    this.depth--;
    return result;
  }

  private readAll(nodes: SyntaxNode[]): Node[] {
    return nodes.map((node) => this.read(node));
  }

  private child(node: SyntaxNode, index: number): SyntaxNode {
    const child = childrenOf(node).at(index);
    if (!child) throw unexpectedAt(this.source, node.to);
    return child;
  }

  private at(node: SyntaxNode, index: number): Node {
    return this.read(this.child(node, index));
  }

  private symbolOf(node: SyntaxNode): string {
    return this.masked.slice(node.from, node.to);
  }

  /** The name or string at this node. Two of them side by side read as one name to the parser, and are a mistake. */
  private textOf(node: SyntaxNode): string {
    const text = this.texts.get(node.from);
    const excess = /(?<=^(?:_|"") *)[^ ]/.exec(this.symbolOf(node));
    if (text === undefined || excess) throw unexpectedAt(this.source, node.from + (excess?.index ?? 0));
    return text;
  }

  private readAtom(node: SyntaxNode): Node {
    switch (node.name) {
      case 'null':
        return { kind: 'constant', value: null };
      case 'BooleanLiteral':
        return { kind: 'constant', value: this.symbolOf(node) === 'true' };
      case 'StringLiteral':
        return { kind: 'constant', value: this.textOf(node) };
      case 'NumericLiteral':
        return { kind: 'number', text: this.symbolOf(node).replaceAll(' ', '') };
      case 'DateTimeLiteral':
        return { kind: 'temporal', text: this.textOf(this.child(this.child(node, 0), -1)) };
      case '?':
        return { kind: 'name', name: '?', at: node.from };
      case 'VariableName':
        return { kind: 'name', name: this.textOf(node), at: node.from };
      default:
        throw unexpectedAt(this.source, node.from);
    }
  }

  private readOperator(node: SyntaxNode): Node | undefined {
    switch (node.name) {
      case 'Disjunction':
      case 'Conjunction':
      case 'Comparison':
      case 'ArithmeticExpression':
        return this.readInfix(node);
      case 'InstanceOfExpression':
        return { kind: 'instanceOf', operand: this.at(node, 0), type: this.readType(this.child(node, -1)) };
      case 'PositiveUnaryTest':
        return this.at(node, 0);
      case 'SimplePositiveUnaryTest': {
        const first = this.child(node, 0);
        if (first.name === 'Interval') return this.readInterval(first);
        return unaryTest(this.symbolOf(first) as ComparisonOperator, this.at(node, 1));
      }
      case 'PathExpression': {
        const member = this.child(node, -1);
        return { kind: 'path', operand: this.at(node, 0), name: this.textOf(member), at: member.from };
      }
      case 'FilterExpression':
        return { kind: 'filter', operand: this.at(node, 0), condition: this.at(node, 2) };
      case 'FunctionInvocation':
        return this.readCall(node);
      default:
        return undefined;
    }
  }

  private readInfix(node: SyntaxNode): Node {
    if (this.child(node, 0).name === 'ArithOp') return { kind: 'negate', operand: this.at(node, 1) };
    const left = this.at(node, 0);
    const operator = this.symbolOf(this.child(node, 1));
    if (operator === 'between') return between(left, this.at(node, 2), this.at(node, 4));
    if (this.child(node, 2).name === '(') {
      const items = childrenOf(node)
        .slice(3, -1)
        .flatMap((child) => (child.name === 'PositiveUnaryTests' ? childrenOf(child) : [child]));
      return binary('in', left, { kind: 'tests', items: this.readAll(items) });
    }
    return binary(operator === '^' ? '**' : (operator as BinaryOperator), left, this.at(node, 2));
  }

  private readInterval(node: SyntaxNode): Node {
    const [startIncluded, endIncluded] = [this.child(node, 0).name === '[', this.child(node, -1).name === ']'];
    return { kind: 'interval', start: this.at(node, 1), end: this.at(node, 3), startIncluded, endIncluded };
  }

  private readCall(node: SyntaxNode): Node {
    const first = this.child(node, 0);
    const isNot = this.symbolOf(first) === 'not';
    const callee: Node = isNot ? { kind: 'name', name: 'not', at: first.from } : this.read(first);
    const list = this.child(node, 2);
    const items = childrenOf(list);
    if (list.name !== 'NamedParameters') return { kind: 'call', callee, arguments: this.readAll(items) };
    const names = items.map((item) => this.textOf(this.child(item, 0)));
    return { kind: 'call', callee, arguments: items.map((item) => this.at(item, -1)), names };
  }

  private readStructure(node: SyntaxNode): Node | undefined {
    switch (node.name) {
      case 'ParenthesizedExpression':
        return { kind: 'group', operand: this.at(node, 1) };
      case 'List':
        return { kind: 'list', items: this.readAll(childrenOf(node).slice(1, -1)) };
      case 'Context': {
        const parts = node.getChildren('ContextEntry');
        const entries = parts.map((entry) => this.readEntry(entry));
        return { kind: 'context', entries, keysAt: parts.map(({ from }) => from) };
      }
      case 'IfExpression':
        return { kind: 'if', condition: this.at(node, 1), consequent: this.at(node, 3), alternative: this.at(node, 5) };
      case 'ForExpression':
      case 'QuantifiedExpression': {
        const iterations = childrenOf(this.child(node, 1)).map((iteration) => this.readIteration(iteration));
        if (iterations.length > MAX_NESTING) throw tooDeep(node.from);
        return { kind: this.child(node, 0).name as 'for' | 'some' | 'every', iterations, body: this.at(node, -1) };
      }
      case 'FunctionDefinition':
        return this.readFunction(node);
      default:
        return undefined;
    }
  }

  private readEntry(node: SyntaxNode): [string, Node] {
    return [this.textOf(this.child(node, 0)), this.at(node, -1)];
  }

  private readIteration(node: SyntaxNode): Iteration {
    const name = this.textOf(this.child(node, 0));
    const domain = this.child(node, -1);
    if (domain.name !== 'IterationContext') return { name, source: this.read(domain) };
    return { name, source: this.at(domain, 0), end: childrenOf(domain).length > 1 ? this.at(domain, -1) : undefined };
  }

  private readFunction(node: SyntaxNode): Node {
    const parameters = (node.getChild('FormalParameters')?.getChildren('FormalParameter') ?? []).map((parameter) => {
      const type = parameter.getChild('Type');
      return { name: this.textOf(this.child(parameter, 0)), type: type ? this.readType(type) : undefined };
    });
    const body = this.at(this.child(node, -1), 0);
    return { kind: 'function', parameters, body, external: node.getChild('external') !== null };
  }

  private readType(wrapper: SyntaxNode): TypeNode {
    return this.nested(wrapper, () => this.readTypeBody(this.child(wrapper, 0)));
  }

  private readTypeBody(node: SyntaxNode): TypeNode {
    switch (node.name) {
      case 'ListType': {
        const kind = this.source.startsWith('range', node.from) ? 'range' : 'list';
        return { kind, element: this.readType(this.child(node, 2)) };
      }
      case 'ContextType': {
        const entries = childrenOf(this.child(node, 2)).map((entry): [string, TypeNode] => [
          this.textOf(this.child(entry, 0)),
          this.readType(this.child(entry, -1)),
        ]);
        return { kind: 'context', entries };
      }
      case 'FunctionType': {
        const types = node.getChild('ArgumentTypes')?.getChildren('ArgumentType') ?? [];
        const parameters = types.map((type) => this.readType(this.child(type, 0)));
        return { kind: 'function', parameters, result: this.readType(this.child(node, -1)) };
      }
      default: {
        const parts = node.getChildren('VariableName').map((part) => this.textOf(part));
        return { kind: 'named', name: parts.join('.') };
      }
    }
  }
}

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}
