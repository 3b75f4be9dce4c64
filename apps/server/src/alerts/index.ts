import type { Feature } from '../feature.ts';
import { AlertsController } from './alerts.controller.ts';
import { AlertChecks } from './checks.ts';
import { Conditions } from './conditions/index.ts';
import { Channels } from './delivery/channels.ts';
import { Courier } from './delivery/courier.ts';
import { DeliveryHistory } from './delivery/history.ts';
import { AlertRules } from './rules.service.ts';

export const alerts: Feature = {
  controllers: [AlertsController],
  providers: [AlertChecks, AlertRules, Channels, Conditions, Courier, DeliveryHistory],
};
