import type { Json, Variables } from '@millrace/api';
import { Evaluator, isExpression, renderTemplate, templatesIn, TooCostly } from '@millrace/forms';

function within<Result>(evaluate: (evaluator: Evaluator) => Result, fallback: Result): Result {
  try {
    return evaluate(new Evaluator(Date.now()));
  } catch (error) {
    // Submitting tells the person.
    if (error instanceof TooCostly) return fallback;
    throw error;
  }
}

/** Replaces form-js's FEEL with the engine's, so that the browser and the server agree. */
export function languageModule(schema: Variables): object {
  const templates = templatesIn(schema);

  const expressionLanguage = {
    isExpression,
    evaluate: (source: Json, names: Variables): Json =>
      isExpression(source) ? within((evaluator) => evaluator.value(source, names) ?? null, null) : null,
    evaluateUnaryTest: (source: Json, names: Variables): boolean =>
      within((evaluator) => evaluator.holds(source, names), false),
  };
  const templating = {
    // form-js also evaluates labels of options that come from variables, and some labels twice.
    isTemplate: (text: string): boolean => templates.has(text),
    evaluate: (
      template: string,
      names: Variables,
      { sanitizer = String }: { sanitizer?: (text: string) => string },
    ): string => within((evaluator) => renderTemplate(template, names, evaluator, sanitizer), '⚠'),
  };
  return {
    expressionLanguage: ['value', expressionLanguage],
    templating: ['value', templating],

    validator: ['value', { validateFieldInstance: (): string[] => [] }],
  };
}
