import { FilterError, type Span } from './filter-error.ts';

export interface Token extends Span {
  /** As in SQL, `text` is in single quotes, and what is in double quotes is a `name`. */
  kind: 'text' | 'name' | 'number' | 'word' | 'symbol' | 'end';
  value: string;
}

const TOKEN = new RegExp(
  [
    String.raw`(?<text>'(?:[^']|'')*'(?!'))`,
    String.raw`(?<name>"(?:[^"]|"")*"(?!"))`,
    String.raw`(?<number>(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?(?![\p{L}\d_.]))`,
    String.raw`(?<word>[\p{L}\d_][\p{L}\d_.]*)`,
    String.raw`(?<symbol><=|>=|<>|!=|==|&&|\|\||\S)`,
  ].join('|'),
  'giu',
);

const KINDS = ['text', 'name', 'number', 'word'] as const;

export function tokensOf(filter: string): Token[] {
  return [...filter.matchAll(TOKEN)].map(({ 0: written, groups = {}, index: start }): Token => {
    const kind = KINDS.find((one) => groups[one] !== undefined) ?? 'symbol';
    const quote = written.charAt(0);
    if (written === "'" || written === '"') {
      const mend = `Add a ${quote} at its end. A ${quote} inside it is written twice.`;
      throw new FilterError(filter, { start, end: filter.length }, `opens a quote that it never closes. ${mend}`);
    }
    const value = kind === 'text' || kind === 'name' ? written.slice(1, -1).replaceAll(quote + quote, quote) : written;
    return { kind, value, start, end: start + written.length };
  });
}
