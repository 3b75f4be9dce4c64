import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('modeller.feel', {
  suggestions: 'Suggestions',
  type: '{type, select, string {text} number {number} boolean {true or false} list {list} other {context}}',
  gives: 'Gives',
  missing: 'No sample for {names}.',
  fails: 'Fails: {message}',
  notACondition: 'A condition must give true or false.',
  sampleData: 'Sample data',
  sampleHint: 'Formulas show what they give with these values. They are kept with the project, and never deployed.',
  proposed: '{count, plural, one {A value is} other {Values are}} proposed for {names}.',
  start: 'At the start',
  startHint: '“Try it” starts with these too.',
  later: 'Later',
  laterHint: 'What people, workers and messages bring. The rest is worked out.',
  save: 'Save',
});
