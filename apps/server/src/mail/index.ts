import type { Feature } from '../feature.ts';
import { LetterWriter } from './letter-writer.ts';
import { Mailer } from './mailer.ts';
import { PreferencesController } from './preferences.controller.ts';
import { PreferencesService } from './preferences.service.ts';
import { Recipients } from './recipients.ts';
import { MailRelay } from './relay.ts';
import { Topics } from './topics.ts';

export const mail: Feature = {
  controllers: [PreferencesController],
  providers: [LetterWriter, Mailer, MailRelay, PreferencesService, Recipients, Topics],
};
