import type { RequestDetail } from '@millrace/api';
import { formatList } from '../../../shared/i18n/format.ts';
import { t } from '../messages.ts';

/** "Approver 1 or the group finance". */
export const whomOf = ({ people, groups }: RequestDetail['waitingFor'][number]): string =>
  formatList([...people, ...groups.map((name) => t('group', { name }))], 'or') || t('someone');
