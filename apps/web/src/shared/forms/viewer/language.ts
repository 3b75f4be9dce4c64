import { MarkdownRenderer } from '@bpmn-io/form-js-viewer';
import type { Json, Variables } from '@millrace/api';
import { Evaluator, isExpression, renderTemplate, templatesIn, TooCostly } from '@millrace/forms';

const SEALED = /mrx([\da-f]*)xrm/g;

/** As letters and digits, a value passes through Markdown untouched, wherever the template put it. */
const seal = (text: string): string =>
  `mrx${text.replaceAll(/[^]/g, (unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'))}xrm`;

/** Character references are text in an element and in an attribute alike. */
const asReferences = (text: string): string =>
  Array.from(text.replaceAll('\r', ''), (character) =>
    character === '\n' ? '<br>' : `&#${character.codePointAt(0)};`,
  ).join('');

const unseal = (html: string): string =>
  html.replaceAll(SEALED, (_, hex: string) =>
    asReferences(hex.replaceAll(/.{4}/g, (unit) => String.fromCharCode(Number.parseInt(unit, 16)))),
  );

function within<Result>(evaluate: (evaluator: Evaluator) => Result, fallback: Result): Result {
  try {
    return evaluate(new Evaluator(Date.now()));
  } catch (error) {
    // Submitting tells the person.
    if (error instanceof TooCostly) return fallback;
    throw error;
  }
}

/** form-js tells its views apart only by their options: HTML has a sanitizer, and Markdown just `strict`. */
function escapeFor(options: object): (text: string) => string {
  if ('sanitizer' in options) return (text) => text.replaceAll(/^[a-z]|[^\w\n]/giu, asReferences);
  return 'strict' in options ? seal : (text) => text;
}

/** Replaces form-js's FEEL with the engine's, so that the browser and the server agree, and keeps values from being markup. */
export function languageModule(schema: Variables): object {
  const templates = templatesIn(schema);
  const markdown = new MarkdownRenderer();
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
    evaluate: (template: string, names: Variables, options: object): string =>
      within((evaluator) => renderTemplate(template, names, evaluator, escapeFor(options)), '⚠'),
  };
  return {
    expressionLanguage: ['value', expressionLanguage],
    templating: ['value', templating],
    markdownRenderer: ['value', { render: (text: string): string => unseal(markdown.render(text)) }],
    validator: ['value', { validateFieldInstance: (): string[] => [] }],
  };
}
