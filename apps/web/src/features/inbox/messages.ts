import { defineMessages } from '../../shared/i18n/catalogue.ts';

export const t = defineMessages('inbox', {
  title: 'Inbox',
});
