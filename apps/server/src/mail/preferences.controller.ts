import type { MailSettings } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { PreferencesService } from './preferences.service.ts';

@Controller()
export class PreferencesController {
  constructor(private readonly preferences: PreferencesService) {}

  @Endpoint('getMailPreference')
  get(@Input() call: Call<'getMailPreference'>): Promise<MailSettings> {
    return this.preferences.get(call);
  }

  @Endpoint('setMailPreference')
  set(@Input() call: Call<'setMailPreference'>): Promise<MailSettings> {
    return this.preferences.set(call);
  }
}
