import { IntlMessageFormat } from 'intl-messageformat';
import { language } from './language.ts';

export type MessageValues = Record<string, string | number | boolean | Date | null | undefined>;
export type Translate<Key extends string> = (key: Key, values?: MessageValues) => string;

/**
 * A feature's words, in English and in ICU syntax. Call the result while rendering, not while a module loads: the
 * language is chosen in between.
 *
 *     export const t = defineMessages('inbox', { waiting: '{count, plural, one {# task} other {# tasks}}' });
 *     t('waiting', { count: 2 });
 */
export function defineMessages<Key extends string>(catalogue: string, english: Record<Key, string>): Translate<Key> {
  const formats = new Map<Key, IntlMessageFormat>();
  return (key, values) => {
    let format = formats.get(key);
    if (!format) {
      const message = language.translation[`${catalogue}.${key}`] ?? english[key];
      format = new IntlMessageFormat(message, language.locale, undefined, { ignoreTag: true });
      formats.set(key, format);
    }
    return [format.format(values)].flat().join('');
  };
}
