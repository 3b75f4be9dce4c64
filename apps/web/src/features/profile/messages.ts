import { defineMessages } from '../../shared/i18n/catalogue.ts';

export const t = defineMessages('profile', {
  title: 'Profile',
});
