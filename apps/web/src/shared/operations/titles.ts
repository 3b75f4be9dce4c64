import type { InstanceAction } from '@millrace/api';
import { t } from '../messages.ts';

/** "Cancel 200 instances". */
export const operationTitle = (type: InstanceAction['type'], count: number): string =>
  t('operationTitle', { type, instances: t('instanceCount', { count }) });
