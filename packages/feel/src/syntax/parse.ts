import { parser } from '@bpmn-io/lezer-feel';
import type { SyntaxNode, Tree } from '@lezer/common';
import { ContextTracker, type LRParser } from '@lezer/lr';
import { spendOnParsing } from './allowance.ts';
import type { Node, UnaryTestsNode } from './ast.ts';
import { maskNames } from './names.ts';
import { FeelSyntaxError, tooDeep, unexpectedAt } from './syntax-error.ts';
import { TreeReader } from './tree-reader.ts';
import type { KnownNames } from './vocabulary.ts';

const MAX_SOURCE_LENGTH = 500_000;

// Names are settled before parsing (see names.ts), so the tokenizer is given a context that knows of none.
const NO_NAMES = { keys: new Set<string>(), prefixes: new Set<string>() };
const contextTracker = new ContextTracker({ start: { tokens: [], contextCache: (): object => NO_NAMES } });
const expressionParser = parser.configure({ top: 'Expression', strict: true, contextTracker });
const unaryTestsParser = parser.configure({ top: 'UnaryTests', strict: true, contextTracker });

export function parseExpression(source: string, known: KnownNames): Node {
  const [reader, top] = parse(expressionParser, source, known);
  return reader.expression(top);
}

export function parseUnaryTests(source: string, known: KnownNames): UnaryTestsNode {
  const [reader, top] = parse(unaryTestsParser, source, known);
  return reader.unaryTests(top);
}

function parse(grammar: LRParser, source: string, known: KnownNames): [TreeReader, SyntaxNode] {
  if (source.length > MAX_SOURCE_LENGTH) {
    const message = `The expression is longer than ${MAX_SOURCE_LENGTH} characters. Move its data into a variable.`;
    throw new FeelSyntaxError(message, MAX_SOURCE_LENGTH);
  }
  spendOnParsing(source.length);
  const { text, texts } = maskNames(source, known);
  if (text.trim() === '') throw new FeelSyntaxError('The expression is empty. Write a value or a name.', 0);
  try {
    return [new TreeReader(source, text, texts), treeOf(grammar, text).topNode];
  } catch (error) {
    // Lezer builds its tree by recursion, before the limit on nesting can be checked.
    if (error instanceof RangeError) throw tooDeep(0);
    if (!(error instanceof SyntaxError)) throw error;
    throw unexpectedAt(source, Number(/\d+/.exec(error.message)?.[0] ?? 0));
  }
}

/** Lezer breaks off a long chain of operators, at a length that depends on the text. `TreeReader` has the limit. */
function treeOf(grammar: LRParser, text: string): Tree {
  for (const parsing = grammar.startParse(text); ;) {
    const tree = Object.assign(parsing, { bigReductionCount: 0 }).advance();
    if (tree) return tree;
  }
}
