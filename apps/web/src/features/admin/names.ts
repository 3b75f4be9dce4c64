import { t } from './messages.ts';

// The server has the last word. These say it sooner, beside the field.

export const faultOfUsername = (text: string): string | undefined =>
  /^(?:[a-z0-9][\w.@+-]*)?$/i.test(text.trim()) ? undefined : t('badUsername');

export const faultOfGroup = (text: string): string | undefined =>
  /^(?:[\p{L}\p{N}][^,]{0,99})?$/u.test(text.trim()) ? undefined : t('badGroup');
