import { IntlMessageFormat } from 'intl-messageformat';
import { expect, it, vi } from 'vitest';

const catalogues = vi.hoisted(() => [] as [name: string, english: Record<string, string>][]);
vi.mock('./shared/i18n/catalogue.ts', () => ({
  defineMessages: (...catalogue: (typeof catalogues)[number]) => catalogues.push(catalogue),
}));
import.meta.glob('./**/messages.ts', { eager: true });

// A message is parsed only when it is first shown, which for a rare one may be in front of a user.
it('has well-formed messages, in catalogues with names of their own', () => {
  const names = catalogues.map(([name]) => name);
  expect(names).toEqual(expect.arrayContaining(['app', 'shared', 'case']));
  expect(names).toEqual([...new Set(names)]);
  for (const [name, english] of catalogues) {
    for (const [key, message] of Object.entries(english)) {
      expect(
        () => new IntlMessageFormat(message, 'en', undefined, { ignoreTag: true }),
        `${name}.${key}`,
      ).not.toThrow();
    }
  }
});
