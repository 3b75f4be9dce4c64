import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('editing', {
  undo: 'Undo',
  redo: 'Redo',
  problems: 'Problems',
  clean: 'No problems',
  checking: 'Checking…',
  checkFailed: 'The check failed.',
  checkAgain: 'Check again',
  usedBy: 'Used by {step}',
  usedByMany: 'Used by {count, number} steps',
  unused: 'No step uses it yet',
  stepIn: '{step} in {file}',
  cannotOpen: 'The editor cannot show this file, and has left it as it is. {reason}',
  source: 'Text of {name}',
  sourceHint: 'You are editing the file as text.',
  asText: 'Edit as text',
  toEditor: 'Open in the editor',
});
