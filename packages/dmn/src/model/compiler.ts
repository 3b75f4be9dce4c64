import { ANY, type Code, coerce, FeelSyntaxError, type FeelType, type Language, type Test } from '@millrace/feel';
import type { XmlElement } from '@millrace/xml';
import type { Model } from './model.ts';
import { placeOf } from './reporter.ts';

/** Compiles the FEEL in one element of a model, and turns its syntax errors into problems. */
export class Compiler {
  readonly language: Language;
  /** Tables repeat their cells. */
  private readonly testsByText = new Map<string, Test>();

  constructor(readonly model: Model) {
    this.language = model.language.nested();
  }

  /** An empty text is null. */
  expression(element: XmlElement): Code {
    const text = textOf(element);
    if (text === '') return () => null;
    const warnOfExternal = (): void => {
      const message = `${placeOf(element)} has an external function, so an evaluation that calls it fails. Write it in FEEL.`;
      this.model.reporter.warn(element, 'EXTERNAL_FUNCTION', message);
    };
    return this.guarded(element, () => this.language.expression(text, warnOfExternal));
  }

  /** An empty text, like `-`, accepts everything. */
  unaryTests(element: XmlElement): Test {
    const text = textOf(element) || '-';
    return this.guarded(element, () => {
      const test = this.testsByText.get(text) ?? this.language.unaryTests(text);
      this.testsByText.set(text, test);
      return test;
    });
  }

  separateTests(element: XmlElement): Test[] {
    const tests = this.guarded(element, () => this.language.separateTests(textOf(element) || '-'));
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
      const text = textOf(element);
      const excerpt = text.length > 60 ? `${text.slice(0, 60)}…` : text;
      return reporter.error(
        element,
        'FEEL_SYNTAX',
        `In ${placeOf(element)}, '${excerpt}' is not valid FEEL. ${error.message}`,
      );
    }
  }
}

export function textOf(element: XmlElement): string {
  return element.child('text')?.text.trim() ?? '';
}
