const SEALED = /mrx([\da-f]*)xrm/g;

/** As letters and digits, a value passes through Markdown untouched, wherever the template put it. */
export const seal = (text: string): string =>
  `mrx${text.replaceAll(/[^]/g, (unit) => unit.charCodeAt(0).toString(16).padStart(4, '0'))}xrm`;

/** Character references are text in an element and in an attribute alike. */
const asReferences = (text: string): string =>
  Array.from(text.replaceAll('\r', ''), (character) =>
    character === '\n' ? '<br>' : `&#${character.codePointAt(0)};`,
  ).join('');

export const unseal = (html: string): string =>
  html.replaceAll(SEALED, (_, hex: string) =>
    asReferences(hex.replaceAll(/.{4}/g, (unit) => String.fromCharCode(Number.parseInt(unit, 16)))),
  );

/** A first letter could name a tag. The other letters stay, so that a value still works in a style sheet. */
export const escapeHtml = (text: string): string => text.replaceAll(/^[a-z]|[^\w]/giu, asReferences);

/** The content security policy would leave them broken, so their descriptions take their place. */
export function withoutOutsideImages(html: string): string {
  const template = document.createElement('template');
  template.innerHTML = html;
  for (const image of template.content.querySelectorAll('img:not([src^="data:" i])')) {
    image.replaceWith(image.getAttribute('alt') ?? '');
  }
  return template.innerHTML;
}
