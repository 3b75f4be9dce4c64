import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('formEditor', {
  view: 'View',
  design: 'Design',
  preview: 'Preview',
  editor: 'Form editor',
  keys: 'Form editor',
  moveUp: 'Move the field up',
  moveDown: 'Move the field down',
  remove: 'Remove the field',
  notJson: 'It is not valid JSON: {reason}',
  noPreview: 'The form cannot be shown yet',
  noPreviewHint: 'Mend the errors below first.',
  emptyForm: 'The form has no fields yet',
  emptyFormHint: 'Add one under Design.',
  check: 'Check the answers',
  reset: 'Start again',
  variables: 'Variables',
  variablesHint: 'Sample values, as the process would have them when the form opens.',
  result: 'What the process gets',
  resultHint: 'Fill in the form and check the answers. Nothing is sent.',
});
