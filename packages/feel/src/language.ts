import { builtInNames } from './builtins/index.ts';
import { ExpressionCompiler } from './compiler/expressions.ts';
import { compileTests, type Test } from './compiler/unary-tests.ts';
import type { Code } from './scope.ts';
import { costOf } from './syntax/ast.ts';
import { parseExpression, parseUnaryTests } from './syntax/parse.ts';
import { Vocabulary } from './syntax/vocabulary.ts';
import { BUILT_IN_TYPES, type FeelType } from './values/types.ts';

export interface LanguageOptions {
  /** Declared names. They may hold keywords and symbols, as in `Profit and Loss`, with no need for backticks. */
  names?: Iterable<string>;
  /** Finds the types that a model defines. */
  namedType?: (name: string) => FeelType | undefined;
}

let builtInVocabulary: Vocabulary | undefined;

/** FEEL with a model's names and types. It compiles to code that works on FEEL values, not on JSON. */
export class Language {
  private readonly vocabulary: Vocabulary;
  private readonly compiler: ExpressionCompiler;

  constructor({ names, namedType }: LanguageOptions = {}) {
    builtInVocabulary ??= new Vocabulary([...builtInNames(), ...BUILT_IN_TYPES.keys()]);
    this.vocabulary = new Vocabulary(names, builtInVocabulary);
    this.compiler = new ExpressionCompiler(namedType);
  }

  /** Throws `FeelSyntaxError`. */
  expression(source: string): Code {
    const node = parseExpression(source, this.vocabulary);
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
  unaryTests(source: string): Test {
    const { negated, tests } = parseUnaryTests(source, this.vocabulary);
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
  separateTests(source: string): Test[] {
    const { negated, tests } = parseUnaryTests(source, this.vocabulary);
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
