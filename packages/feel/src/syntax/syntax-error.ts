/** The source is not FEEL. `position` counts UTF-16 units from 0. */
export class FeelSyntaxError extends Error {
  readonly position: number;

  constructor(message: string, position: number) {
    super(message);
    this.name = 'FeelSyntaxError';
    this.position = position;
  }
}

export function unexpectedAt(source: string, position: number): FeelSyntaxError {
  const rest = source.slice(position).trimStart();
  const start = source.length - rest.length;
  if (rest === '') {
    return new FeelSyntaxError('The expression ends too early. Add the missing value, keyword or bracket.', start);
  }
  const excerpt = rest.length > 20 ? `${rest.slice(0, 20)}…` : rest;
  return new FeelSyntaxError(`Unexpected '${excerpt}' at character ${start + 1}. ${adviceFor(source, start)}`, start);
}

function adviceFor(source: string, position: number): string {
  const character = source[position];
  if (character === "'") return 'Put strings in double quotes.';
  if (character === '=' && source[position - 1] === '=') return 'Compare with a single =.';
  if (character === '&' || character === '|') return 'Write "and" and "or" as words.';
  if (character === '$' || character === '#') return 'Write FEEL, not ${…}, and put odd names in backticks.';
  return 'Check the operators and brackets around it.';
}
