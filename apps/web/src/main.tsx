// The library's styles come first, so that ours override them.
import '@mantine/core/styles.css';
import '@mantine/notifications/styles.css';
import './shared/ui/global.css';
import { createRoot } from 'react-dom/client';
import { App } from './app/app.tsx';
import { preloadPage } from './app/router.tsx';
import { chooseLanguage, language, type Translation } from './shared/i18n/language.ts';

const files = import.meta.glob<Translation>('./translations/*.json', { import: 'default' });
const translations = Object.entries(files).map(([path, load]) => [/(\w+)\.json$/.exec(path)?.[1], load]);

// A translation that fails to load leaves the app in English.
void chooseLanguage(navigator.languages, Object.fromEntries(translations))
  .catch(() => undefined)
  .then(() => {
    document.documentElement.lang = language.locale;
    preloadPage();
    createRoot(document.querySelector('#root') as HTMLElement).render(<App />);
  });
