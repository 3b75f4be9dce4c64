import type { ResponseOf } from '@millrace/api';
import { Controller } from '@nestjs/common';
import { Endpoint, Input, type Call } from '../http/endpoint.ts';
import { DeliveryHistory } from './delivery/history.ts';
import { AlertRules } from './rules.service.ts';

@Controller()
export class AlertsController {
  constructor(
    private readonly rules: AlertRules,
    private readonly history: DeliveryHistory,
  ) {}

  @Endpoint('listAlertRules')
  list(@Input() call: Call<'listAlertRules'>): Promise<ResponseOf<'listAlertRules'>> {
    return this.rules.list(call);
  }

  @Endpoint('createAlertRule')
  create(@Input() call: Call<'createAlertRule'>): Promise<ResponseOf<'createAlertRule'>> {
    return this.rules.create(call);
  }

  @Endpoint('changeAlertRule')
  change(@Input() call: Call<'changeAlertRule'>): Promise<ResponseOf<'changeAlertRule'>> {
    return this.rules.change(call);
  }

  @Endpoint('rotateAlertSecret')
  rotateSecret(@Input() call: Call<'rotateAlertSecret'>): Promise<ResponseOf<'rotateAlertSecret'>> {
    return this.rules.rotateSecret(call);
  }

  @Endpoint('deleteAlertRule')
  delete(@Input() call: Call<'deleteAlertRule'>): Promise<ResponseOf<'deleteAlertRule'>> {
    return this.rules.delete(call);
  }

  @Endpoint('testAlertRule')
  test(@Input() call: Call<'testAlertRule'>): Promise<ResponseOf<'testAlertRule'>> {
    return this.rules.test(call);
  }

  @Endpoint('searchAlertDeliveries')
  deliveries(@Input() call: Call<'searchAlertDeliveries'>): Promise<ResponseOf<'searchAlertDeliveries'>> {
    return this.history.search(call);
  }
}
