import {
  ANY,
  type Code,
  coerce,
  FeelSyntaxError,
  type FeelType,
  type Language,
  type Mistake,
  type Role,
  type Test,
} from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import type { Model } from './model.ts';
import { placeOf } from './reporter.ts';

/** By the name of the element around an expression. */
const ROLES = new Map<string | undefined, Role>([
  ['invocation', 'callee'],
  ['if', 'condition'],
  ['match', 'condition'],
  ['satisfies', 'condition'],
]);

/** Compiles the FEEL in one element of a model, and turns its syntax errors into problems. */
export class Compiler {
  readonly language: Language;
  /** Tables repeat their cells. */
  private readonly testsByText = new Map<string, { test: Test; mistakes: Mistake[] }>();

  constructor(readonly model: Model) {
    this.language = model.language.nested();
  }

  /** An empty text is null. */
  expression(element: XmlElement): Code {
    const text = textOf(element);
    if (text === '') return () => null;
    const onExternal = (): void => {
      const message = `${placeOf(element)} has an external function, so an evaluation that calls it fails. Write it in FEEL.`;
      this.model.reporter.warn(element, 'EXTERNAL_FUNCTION', message);
    };
    const role = ROLES.get(element.parent?.name) ?? 'value';
    const onMistake = (mistake: Mistake): void => this.warnOf(element, mistake);
    return this.guarded(element, () => this.language.expression(text, { role, onMistake, onExternal }));
  }

  /** An empty text, like `-`, accepts everything. */
  unaryTests(element: XmlElement): Test {
    const text = textOf(element) || '-';
    return this.guarded(element, () => {
      const cell = this.testsByText.get(text) ?? this.compileCell(text);
      this.testsByText.set(text, cell);
      for (const mistake of cell.mistakes) this.warnOf(element, mistake);
      return cell.test;
    });
  }

  separateTests(element: XmlElement): Test[] {
    const onMistake = (mistake: Mistake): void => this.warnOf(element, mistake);
    const tests = this.guarded(element, () => this.language.separateTests(textOf(element) || '-', onMistake));
    return Array.isArray(tests) ? tests : [tests];
  }

  /** The type that a value is held to. Camunda's files hold values to none. */
  enforced(type: FeelType): FeelType {
    return this.model.dialect === 'standard' ? type : ANY;
  }

  typed(code: Code, declared: FeelType, what: string): Code {
    const type = this.enforced(declared);
    return type === ANY ? code : (scope, run) => coerce(code(scope, run), type, what, run);
  }

  private compileCell(text: string): { test: Test; mistakes: Mistake[] } {
    const mistakes: Mistake[] = [];
    return { test: this.language.unaryTests(text, (mistake) => mistakes.push(mistake)), mistakes };
  }

  private warnOf(element: XmlElement, { code, message }: Mistake): void {
    const hint =
      code === 'UNKNOWN_FUNCTION' ? ' A knowledge model or decision service must be required to be called.' : '';
    const place = `In ${placeOf(element)}, '${excerptOf(element)}' will not work as written.`;
    this.model.reporter.warn(element, code, `${place} ${message}${hint}`);
  }

  private guarded<T>(element: XmlElement, compile: () => T): T | (() => never) {
    const { reporter, root } = this.model;
    const language = element.attribute('expressionLanguage') || root.attribute('expressionLanguage') || 'feel';
    if (/^juel$/i.test(language)) {
      const message = `${placeOf(element)} has a JUEL expression, which is read as FEEL. Check it, and set its language to FEEL.`;
      reporter.warn(element, 'EXPRESSION_LANGUAGE', message);
    } else if (!/feel|omg\.org\/spec\/DMN/i.test(language) && textOf(element) !== '') {
      const message = `${placeOf(element)} has an expression in "${language}", and only FEEL is run. Rewrite it in FEEL.`;
      return reporter.error(element, 'EXPRESSION_LANGUAGE', message);
    }
    try {
      return compile();
    } catch (error) {
      if (!(error instanceof FeelSyntaxError)) throw error;
      return reporter.error(
        element,
        'FEEL_SYNTAX',
        `In ${placeOf(element)}, '${excerptOf(element)}' is not valid FEEL. ${error.message}`,
      );
    }
  }
}

function excerptOf(element: XmlElement): string {
  const text = textOf(element);
  // The cut must not leave half of a surrogate pair, which a database would refuse.
  return text.length > 60 ? `${text.slice(0, 60).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}

export function textOf(element: XmlElement): string {
  return element.child('text')?.text.trim() ?? '';
}
