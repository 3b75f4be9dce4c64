import { defineMessages } from '../../../shared/i18n/catalogue.ts';

export const t = defineMessages('modeller.feel', {
  suggestions: 'Suggestions',
});
