import { builtInNames } from './builtins/index.ts';
import { ExpressionCompiler } from './compiler/expressions.ts';
import { compileTests, type Test } from './compiler/unary-tests.ts';
import { mistakesInCell, mistakesInExpression } from './mistakes/index.ts';
import type { ExpressionMistake, Report, Role } from './mistakes/mistake.ts';
import { type References, referencesIn } from './references.ts';
import type { Code } from './scope.ts';
import { costOf, definesExternalFunction, type Node } from './syntax/ast.ts';
import { parseExpression, parseUnaryTests } from './syntax/parse.ts';
import { type Piece, piecesOf } from './syntax/pieces.ts';
import { FeelSyntaxError } from './syntax/syntax-error.ts';
import { type KnownNames, Vocabulary } from './syntax/vocabulary.ts';
import { BUILT_IN_TYPES, type FeelType } from './values/types.ts';

/** Asks to be told of what is valid, and yet will not work. */
export interface Review {
  role: Role;
  onMistake: (mistake: ExpressionMistake) => void;
  /** The expression defines an external function, a call of which will fail. */
  onExternal?: () => void;
}

let builtInVocabulary: Vocabulary | undefined;

/** FEEL with a model's names and types. It compiles to code that works on FEEL values, not on JSON. */
export class Language {
  private readonly known: KnownNames;
  private readonly compiler: ExpressionCompiler;
  private readonly names = new Set<string>();
  private readonly members: Set<string>;

  /** `namedType` finds the types that a model defines. */
  constructor(
    private readonly namedType?: (name: string) => FeelType | undefined,
    private readonly parent?: Language,
  ) {
    builtInVocabulary ??= new Vocabulary([...builtInNames(), ...BUILT_IN_TYPES.keys()]);
    this.known = {
      inScope: new Vocabulary([], [parent?.known.inScope ?? builtInVocabulary]),
      members: parent?.known.members ?? new Vocabulary(),
    };
    this.members = parent?.members ?? new Set();
    this.compiler = new ExpressionCompiler(namedType);
  }

  /** Knows all that this one knows, and keeps its own declarations to itself. */
  nested(): Language {
    return new Language(this.namedType, this);
  }

  /** Lets later expressions use a name that holds keywords or symbols, as `Profit and Loss` does, without backticks. */
  declare(name: string): void {
    this.known.inScope.add(name);
    this.allowCalls(name);
  }

  /** Keeps calls to the name from being reported as mistakes. It does not change how an expression is parsed. */
  allowCalls(name: string): void {
    this.names.add(name);
  }

  hasName(name: string): boolean {
    return this.names.has(name) || this.parent?.hasName(name) === true;
  }

  hasMember(name: string): boolean {
    return this.members.has(name);
  }

  /** The same for the key of a context, after a dot or in a filter. It holds for all languages nested in one another. */
  declareMember(name: string): void {
    this.known.members.add(name);
    this.members.add(name);
  }

  /** A type as FEEL writes it, such as `list<number>`. Undefined if there is no such type. */
  type(source: string): FeelType | undefined {
    try {
      const node = parseExpression(`null instance of ${source}`, this.known);
      return node.kind === 'instanceOf' ? this.compiler.type(node.type) : undefined;
    } catch (error) {
      if (error instanceof FeelSyntaxError) return undefined;
      throw error;
    }
  }

  /** The source in pieces, for an editor. It need not be valid. */
  pieces(source: string): Piece[] {
    return piecesOf(source, this.known);
  }

  /** Where the source names variables. `tests` is a table's input entry. Throws `FeelSyntaxError`. */
  references(source: string, role: 'value' | 'condition' | 'tests' = 'value'): References {
    const roots = role === 'tests' ? parseUnaryTests(source, this.known).tests : [this.tree(source)];
    return referencesIn(roots, this.pieces(source), role === 'condition');
  }

  /** For those who need to know what an expression reads. Throws `FeelSyntaxError`. */
  tree(source: string): Node {
    return parseExpression(source, this.known);
  }

  /** Throws `FeelSyntaxError`. */
  expression(source: string, review?: Review): Code {
    const node = parseExpression(source, this.known);
    if (review?.onExternal && definesExternalFunction(node)) review.onExternal();
    if (review) for (const mistake of mistakesInExpression(node, review.role, this)) review.onMistake(mistake);
    const code = this.compiler.compile(node);
    const { steps, depth } = costOf(node);
    return (scope, run) => {
      run.spend(steps);
      run.enter(depth);
      const value = code(scope, run);
      run.leave(depth);
      return value;
    };
  }

  /** A decision table's input entry, such as `< 5, [10..20]`. Throws `FeelSyntaxError`. */
  unaryTests(source: string, onMistake?: Report): Test {
    const { negated, tests } = parseUnaryTests(source, this.known);
    if (onMistake) for (const mistake of mistakesInCell(tests, this)) onMistake(mistake);
    if (tests.length === 0) return () => true;
    const test = compileTests(tests, this.compiler, true);
    const { steps, depth } = costOf({ kind: 'tests', items: tests });
    return (input, scope, run) => {
      run.spend(steps);
      run.enter(depth);
      const result = test(input, scope, run);
      run.leave(depth);
      return negated && result !== null ? !result : result;
    };
  }

  /** Each of the tests by itself, in order: a table ranks its outputs by them. Throws `FeelSyntaxError`. */
  separateTests(source: string, onMistake?: Report): Test[] {
    const { negated, tests } = parseUnaryTests(source, this.known);
    if (onMistake) for (const mistake of mistakesInCell(tests, this)) onMistake(mistake);
    if (negated || tests.length === 0) return [this.unaryTests(source)];
    return tests.map((node) => {
      const [test, { steps }] = [compileTests([node], this.compiler, true), costOf(node)];
      return (input, scope, run) => {
        run.spend(steps);
        return test(input, scope, run);
      };
    });
  }
}
