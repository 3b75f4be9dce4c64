import { defineApi } from '../../../shared/api/client.ts';
import { COCKPIT } from '../frame/query-key.ts';

export const ALERTS = [COCKPIT, 'alerts'];

export const api = defineApi({
  listAlertRules: 'GET /alert-rules',
  createAlertRule: 'POST /alert-rules',
  changeAlertRule: 'POST /alert-rules/{id}/change',
  rotateAlertSecret: 'POST /alert-rules/{id}/rotate-secret',
  deleteAlertRule: 'POST /alert-rules/{id}/delete',
  testAlertRule: 'POST /alert-rules/{id}/test',
  searchAlertDeliveries: 'POST /alert-deliveries:search',
  searchJobTypes: 'POST /job-types:search',
  getOverview: 'GET /overview',
});
