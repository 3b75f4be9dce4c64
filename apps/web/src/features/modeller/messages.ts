import { defineMessages } from '../../shared/i18n/catalogue.ts';

/** The app loads this with every page. Each folder has its own, which comes with the modeller. */
export const t = defineMessages('modeller', { title: 'Modeller' });
