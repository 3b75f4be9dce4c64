export const MAX_NESTING = 300;
/** From this position on the parser may give up on a deep expression, and it reports that as any other error. */
const EARLIEST_PARSER_LIMIT = 2000;

/** How other languages compare, and how FEEL does. */
export const FOREIGN_OPERATORS: ReadonlyMap<string, string> = new Map([
  ['==', '='],
  ['<>', '!='],
  ['=<', '<='],
  ['=>', '>='],
]);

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
  const operator = FOREIGN_OPERATORS.get(source.slice(position, position + 2));
  if (operator) return `Write ${operator} instead.`;
  if (character === '!') return 'Negate with not(…).';
  if (character === '%') return 'Write modulo(a, b) for a remainder.';
  if (character === '&' || character === '|') return 'Write "and" and "or" as words.';
  if (character === '$' || character === '#') return 'Write FEEL, not ${…}, and put odd names in backticks.';
  const advice = 'Check the operators and brackets around it.';
  if (position < EARLIEST_PARSER_LIMIT) return advice;
  return `${advice} If they are right, it nests or chains more than ${MAX_NESTING} operations: split it into parts.`;
}

export function tooDeep(position: number): FeelSyntaxError {
  return new FeelSyntaxError(
    `The expression nests or chains more than ${MAX_NESTING} operations. Split it into parts.`,
    position,
  );
}
