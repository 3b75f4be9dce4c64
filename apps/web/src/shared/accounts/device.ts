import { t } from './messages.ts';

// Browsers claim to be each other, so the more particular marks come first.
const BROWSERS = {
  Edge: /Edg\w*\//,
  Opera: /OPR\//,
  Firefox: /Firefox\/|FxiOS/,
  Chrome: /Chrome\/|CriOS/,
  Safari: /Safari\//,
};
const SYSTEMS = {
  iOS: /iPhone|iPad/,
  Android: /Android/,
  Windows: /Windows/,
  macOS: /Mac OS/,
  ChromeOS: /CrOS/,
  Linux: /Linux/,
};

const firstIn = (marks: Record<string, RegExp>, userAgent: string): string | undefined =>
  Object.entries(marks).find(([, mark]) => mark.test(userAgent))?.[0];

export function deviceName(userAgent: string): string {
  const [browser, system] = [firstIn(BROWSERS, userAgent), firstIn(SYSTEMS, userAgent)];
  return browser && system ? t('device', { browser, system }) : userAgent.slice(0, 60) || t('unknownDevice');
}
