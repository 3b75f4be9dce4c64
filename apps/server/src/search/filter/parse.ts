import { expected, FilterError, type Span } from './filter-error.ts';
import { tokensOf, type Token } from './tokens.ts';

/** A value as it is written. What it means depends on its field. For `now`, `value` is a signed duration, or empty. */
export interface Literal extends Span {
  kind: Token['kind'] | 'now';
  value: string;
}

export interface Test extends Span {
  kind: 'test';
  field: Token;
  /** `TRUE` is a field that stands alone, as in `NOT parked`. */
  operator: '=' | '<' | '<=' | '>' | '>=' | 'IN' | 'BETWEEN' | 'STARTS_WITH' | 'IS NULL' | 'TRUE';
  operatorAt: Span;
  /** By `!=`, `NOT IN`, `IS NOT NULL` and the like. */
  isNegated: boolean;
  values: Literal[];
}

export type Filter = Test | (Span & ({ kind: 'AND' | 'OR'; parts: Filter[] } | { kind: 'NOT'; part: Filter }));

export const MAX_DEPTH = 32;

export const OPERATORS = '=, !=, <, <=, >, >=, IN, BETWEEN, STARTS_WITH or IS NULL';

const KEYWORDS = new Set(['AND', 'OR', 'NOT', 'IN', 'BETWEEN', 'STARTS_WITH', 'IS', 'NULL']);
const ORDERINGS = ['=', '<', '<=', '>', '>='] as const;

const EXAMPLE = "Write it like: workflowType = 'order' AND status = 'running'";

/** What other languages write. */
const HINTS = new Map([
  ['==', 'Write one =.'],
  ['&&', 'Write AND.'],
  ['||', 'Write OR.'],
  ['LIKE', "To match a beginning, write STARTS_WITH 'text'."],
  ['ORDER', 'The order is no part of a filter: leave it out.'],
  ['‘', "Use the plain quote, '."],
]);

const wordOf = ({ kind, value }: Token): string => (kind === 'word' || kind === 'symbol' ? value.toUpperCase() : '');

class Parser {
  private readonly tokens: Token[];
  private position = 0;

  constructor(private readonly filter: string) {
    this.tokens = tokensOf(filter);
  }

  parse(): Filter | undefined {
    if (this.tokens.length === 0) return undefined;
    const filter = this.either(0);
    if (this.next.kind !== 'end') throw this.expected('AND, OR or its end');
    return filter;
  }

  private get next(): Token {
    const { length } = this.filter;
    return this.tokens[this.position] ?? { kind: 'end', value: '', start: length, end: length };
  }

  /** From `start` to the end of the last token that was taken. */
  private since(start: number): Span {
    return { start, end: this.tokens[this.position - 1]?.end ?? start };
  }

  private take(): Token {
    const { next } = this;
    this.position++;
    return next;
  }

  private accept(word: string): boolean {
    const found = wordOf(this.next) === word;
    if (found) this.position++;
    return found;
  }

  private require(word: string, what = word): void {
    if (!this.accept(word)) throw this.expected(what);
  }

  private expected(what: string, mend = EXAMPLE): FilterError {
    return expected(this.filter, this.next, what, HINTS.get(wordOf(this.next)) ?? mend);
  }

  private joined(kind: 'AND' | 'OR', read: () => Filter): Filter {
    const { start } = this.next;
    const first = read();
    const parts = [first];
    while (this.accept(kind)) parts.push(read());
    return parts.length === 1 ? first : { kind, parts, ...this.since(start) };
  }

  private either(depth: number): Filter {
    return this.joined('OR', () => this.joined('AND', () => this.term(depth)));
  }

  private term(depth: number): Filter {
    const opening = this.next;
    const isNot = this.accept('NOT');
    if (!isNot && !this.accept('(')) return this.test();
    if (depth === MAX_DEPTH) {
      const mend = 'Use fewer parentheses and NOTs.';
      throw new FilterError(this.filter, opening, `is past the limit of ${MAX_DEPTH} levels of nesting. ${mend}`);
    }
    if (isNot) return { kind: 'NOT', part: this.term(depth + 1), ...this.since(opening.start) };
    const inner = this.either(depth + 1);
    this.require(')', 'AND, OR or a closing parenthesis');
    return { ...inner, ...this.since(opening.start) };
  }

  private test(): Test {
    const { kind } = this.next;
    if (kind !== 'name' && (kind !== 'word' || KEYWORDS.has(wordOf(this.next)))) throw this.expected('a field');
    const field = this.take();
    const operatorAt = this.next;
    const comparison = this.comparison();
    return { kind: 'test', field, operatorAt, ...comparison, ...this.since(field.start) };
  }

  private comparison(): Pick<Test, 'operator' | 'isNegated' | 'values'> {
    if (this.accept('!=') || this.accept('<>')) return { operator: '=', isNegated: true, values: [this.value()] };
    const ordering = ORDERINGS.find((symbol) => this.accept(symbol));
    if (ordering) return { operator: ordering, isNegated: false, values: [this.value()] };
    if (this.accept('IS')) {
      const isNegated = this.accept('NOT');
      this.require('NULL');
      return { operator: 'IS NULL', isNegated, values: [] };
    }
    const isNegated = this.accept('NOT');
    if (this.accept('STARTS_WITH')) return { operator: 'STARTS_WITH', isNegated, values: [this.value()] };
    if (this.accept('IN')) return { operator: 'IN', isNegated, values: this.list() };
    if (this.accept('BETWEEN')) {
      const least = this.value();
      this.require('AND', 'the AND of its BETWEEN');
      return { operator: 'BETWEEN', isNegated, values: [least, this.value()] };
    }
    if (isNegated) throw this.expected('IN, BETWEEN or STARTS_WITH');
    const standsAlone = this.next.kind === 'end' || ['AND', 'OR', ')'].includes(wordOf(this.next));
    if (standsAlone) return { operator: 'TRUE', isNegated, values: [] };
    throw this.expected(`one of ${OPERATORS}`);
  }

  private list(): Literal[] {
    const mend = "Write it like: status IN ('canceled', 'terminated')";
    if (!this.accept('(')) throw this.expected('an opening parenthesis', mend);
    const values = [this.value()];
    while (this.accept(',')) values.push(this.value());
    if (!this.accept(')')) throw this.expected('a comma or a closing parenthesis', mend);
    return values;
  }

  private value(): Literal {
    const { start } = this.next;
    if (this.accept('NOW')) return { kind: 'now', value: this.offset(), ...this.since(start) };
    const sign = this.sign();
    if (sign && this.next.kind !== 'number') throw this.expected('a number');
    if (wordOf(this.next) === 'NULL')
      throw this.expected('a value', 'Nothing equals NULL: write IS NULL or IS NOT NULL.');
    if (['symbol', 'end'].includes(this.next.kind) || KEYWORDS.has(wordOf(this.next))) throw this.expected('a value');
    const { kind, value } = this.take();
    return { kind, value: sign + value, ...this.since(start) };
  }

  private sign(): string {
    return ['-', '+'].find((symbol) => this.accept(symbol)) ?? '';
  }

  private offset(): string {
    const mend = "Write it like: NOW() - '24h'";
    if (!this.accept('(') || !this.accept(')')) throw this.expected('() after NOW', mend);
    const sign = this.sign();
    if (sign && this.next.kind !== 'text') throw this.expected('a duration in single quotes', mend);
    return sign && sign + this.take().value;
  }
}

/** Reads the syntax of a filter such as `workflowType = 'order' AND NOT parked`. A blank one gives nothing. */
export const parseFilter = (filter: string): Filter | undefined => new Parser(filter).parse();
