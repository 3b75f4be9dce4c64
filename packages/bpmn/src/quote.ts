const MAX_QUOTED = 80;

/** Puts a user's text in a message, cut short so that a huge value cannot make a huge message. */
export function quote(text: string): string {
  return `"${shorten(text, MAX_QUOTED)}"`;
}

export function shorten(text: string, length: number): string {
  // The cut must not leave half of a surrogate pair, which a database would refuse.
  return text.length > length ? `${text.slice(0, length).replace(/[\uD800-\uDBFF]$/, '')}…` : text;
}
