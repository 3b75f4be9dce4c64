/** Messages by `CATALOGUE.KEY`. What a translation lacks is shown in English. */
export type Translation = Record<string, string>;

type Translations = Record<string, () => Promise<Translation>>;

export const language: { locale: string; translation: Translation } = { locale: 'en', translation: {} };

/** Takes the first preferred locale whose language there are words for. Its region shapes dates and numbers. */
export async function chooseLanguage(preferred: readonly string[], translations: Translations): Promise<void> {
  for (const locale of preferred) {
    const [code = ''] = locale.split('-');
    const load = translations[code];
    if ((!load && code !== 'en') || !isLocale(locale)) continue;
    Object.assign(language, { locale, translation: (await load?.()) ?? {} });
    return;
  }
}

/** Browsers pass on what the system has, such as `en-US@posix`, which `Intl` refuses. */
function isLocale(tag: string): boolean {
  try {
    return Intl.getCanonicalLocales(tag).length > 0;
  } catch {
    return false;
  }
}
