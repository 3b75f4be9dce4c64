import type { MailSettings } from '@millrace/api';
import { Injectable } from '@nestjs/common';
import { Database } from '../database/database.ts';
import type { Call } from '../http/endpoint.ts';
import { must } from '../support/collections.ts';
import { Clock } from '../time/clock.ts';
import { MailConfig } from './config.ts';
import { rescheduleDigest } from './digests.ts';
import { readPreferences, writePreference } from './preferences.ts';

@Injectable()
export class PreferencesService {
  private readonly serverSendsMail: boolean;

  constructor(
    private readonly database: Database,
    private readonly clock: Clock,
    config: MailConfig,
  ) {
    this.serverSendsMail = config.sending !== undefined;
  }

  async get({ namespace, principal }: Call<'getMailPreference'>): Promise<MailSettings> {
    const { username } = must(principal.person, 'person');
    const preferenceOf = await this.database.transaction((sql) => readPreferences(sql, namespace.id, [username]));
    return { ...preferenceOf(username), serverSendsMail: this.serverSendsMail };
  }

  async set({ namespace, principal, body }: Call<'setMailPreference'>): Promise<MailSettings> {
    const { username } = must(principal.person, 'person');
    await this.database.transaction(async (sql) => {
      await writePreference(sql, namespace.id, username, body);
      await rescheduleDigest(sql, namespace.id, username, body, this.clock.now());
    });
    return { ...body, serverSendsMail: this.serverSendsMail };
  }
}
