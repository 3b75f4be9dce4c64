/** A string, a quoted name, a comment, or the space between tokens. */
const FEEL_TOKEN = /"(?:[^"\\]|\\[^])*"|`[^`]*`|\/\/[^\n]*\n?|\/\*[^]*?\*\/|\s+/g;

export const squeezed = (text: string): string => text.trim().replaceAll(/\s+/g, ' ');

/** FEEL without its indentation and line breaks, except where they count. */
export const squeezedFeel = (source: string): string =>
  source
    .trim()
    .replace(/^=\s+/, '=')
    .replaceAll(FEEL_TOKEN, (token) => (token.trim() === '' ? ' ' : token));

export const withoutPrefix = (name: string): string => name.slice(name.indexOf(':') + 1).trim();

/** `maxLength` gives "max length". */
export const spaced = (name: string): string => name.replaceAll(/(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase();
