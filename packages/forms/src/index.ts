/**
 * What a form-js form shows and accepts, without a browser.
 *
 *     const shown = shownValues(schema, variables); // all that the person gets
 *     const { variables: result, problems } = checkSubmission(schema, shown, submitted, { now, stored: variables });
 */
export { type Answer, answerIn, answersOf } from './answers.ts';
export { checkForm, type FormFinding } from './check-form.ts';
export type { FormSchema } from './fields/field.ts';
export { generateForm, type FormOutline, type Write } from './generated/generate-form.ts';
export { labelFor } from './generated/labels.ts';
export { shownValues } from './shown/shown-values.ts';
export { checkSubmission, type FieldProblem, type Submission } from './submission/check-submission.ts';

// For the viewer in the browser, which follows the same rules by running the same code.
export { Evaluator, isExpression, TooCostly } from './expressions/evaluator.ts';
export { renderTemplate } from './expressions/template.ts';
export { isDate, isDateTime } from './fields/dates.ts';
export { type Option, optionsIn } from './fields/options.ts';
export { templatesIn } from './fields/properties.ts';
export type { Broken } from './fields/rules.ts';
export { isObject, isSame } from './json.ts';
export { entriesIn, overlaid } from './submission/entries.ts';
export { withDraft } from './submission/filling.ts';
export { startingData } from './submission/starting-data.ts';

// For the modeller, which finds the variables that a form names.
export { tagsIn } from './expressions/template.ts';
export { type Field, fieldsOf } from './fields/field.ts';
export { expressionsOf, templatesOf } from './fields/properties.ts';
