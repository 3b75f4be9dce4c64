import { invalid, type ApiError } from '../http/api-error.ts';
import { FIELDS, type Field } from './filter-fields.ts';

interface Token {
  kind: 'text' | 'word' | 'symbol' | 'end';
  value: string;
  at: number;
}

/** A condition for TypeORM, on the alias `instance`. Nothing that the user wrote is in its text. */
export interface Condition {
  text: string;
  parameters: Record<string, unknown>;
}

const TOKEN = /'((?:[^']|'')*)'|"((?:[^"]|"")*)"|(\w+)|(<=|>=|<>|!=|\S)/gu;
const COMPARISONS = new Set(['=', '!=', '<>', '<', '<=', '>', '>=']);
const MAX_DEPTH = 20;

function tokensOf(filter: string): Token[] {
  return [...filter.matchAll(TOKEN)].map(({ 1: single, 2: double, 3: word, 0: symbol, index: at }): Token => {
    const quoted = single?.replaceAll("''", "'") ?? double?.replaceAll('""', '"');
    return quoted === undefined
      ? { kind: word ? 'word' : 'symbol', value: symbol, at }
      : { kind: 'text', value: quoted, at };
  });
}

class FilterParser {
  readonly parameters: Record<string, unknown> = {};
  private readonly tokens: Token[];
  private position = 0;

  constructor(private readonly filter: string) {
    this.tokens = tokensOf(filter);
  }

  parse(): string {
    const condition = this.either(0);
    if (this.next.kind !== 'end') throw this.expected('AND, OR or the end');
    return condition;
  }

  private get next(): Token {
    return this.tokens[this.position] ?? { kind: 'end', value: '', at: this.filter.length };
  }

  private accept(word: string): boolean {
    const found = this.next.kind !== 'text' && this.next.value.toUpperCase() === word;
    if (found) this.position++;
    return found;
  }

  private require(word: string): void {
    if (!this.accept(word)) throw this.expected(word);
  }

  private expected(what: string): ApiError {
    const { kind, value, at } = this.next;
    const found = kind === 'end' ? 'the filter ends' : `it has ${JSON.stringify(value.slice(0, 40))}`;
    const example = "workflowType = 'order' AND status = 'running'";
    return invalid(
      'INVALID_FILTER',
      `At character ${at + 1} the filter needs ${what}, but ${found}. Write it like: ${example}`,
    );
  }

  private either(depth: number): string {
    const alternatives = [];
    do {
      const all = [this.term(depth)];
      while (this.accept('AND')) all.push(this.term(depth));
      alternatives.push(all.join(' AND '));
    } while (this.accept('OR'));
    return `(${alternatives.join(' OR ')})`;
  }

  private term(depth: number): string {
    if (depth > MAX_DEPTH) throw this.expected(`at most ${MAX_DEPTH} levels of nesting`);
    // An instance with no outcome is one whose outcome is not 'completed'.
    if (this.accept('NOT')) return `((${this.term(depth + 1)}) IS NOT TRUE)`;
    if (!this.accept('(')) return this.comparison();
    const inner = this.either(depth + 1);
    this.require(')');
    return inner;
  }

  private comparison(): string {
    const name = this.next.kind === 'word' ? this.next.value.toLowerCase() : '';
    const field = [...FIELDS].find(([known]) => known.toLowerCase() === name)?.[1];
    if (!field) throw this.expected(`one of the fields ${[...FIELDS.keys()].join(', ')}`);
    this.position++;
    const column = `instance.${field.property}`;
    if (this.accept('IS')) {
      const test = this.accept('NOT') ? 'IS NOT NULL' : 'IS NULL';
      this.require('NULL');
      return `${column} ${test}`;
    }
    if (this.accept('NOT')) return `((${this.membership(column, field)}) IS NOT TRUE)`;
    const { kind, value: operator } = this.next;
    if (kind !== 'symbol' || !COMPARISONS.has(operator)) return this.membership(column, field);
    this.position++;
    return `${column} ${operator === '!=' || operator === '<>' ? 'IS DISTINCT FROM' : operator} ${this.value(field)}`;
  }

  private membership(column: string, field: Field): string {
    if (!this.accept('IN')) throw this.expected('one of =, !=, <, <=, >, >=, IN or IS');
    this.require('(');
    const values = [this.value(field)];
    while (this.accept(',')) values.push(this.value(field));
    this.require(')');
    return `${column} IN (${values.join(', ')})`;
  }

  private value({ read, expects }: Field): string {
    const { kind, value: written } = this.next;
    const value = kind === 'text' || /^(?:\d+|true|false)$/i.test(written) ? read(written) : undefined;
    if (value === undefined) throw this.expected(expects);
    const name = `value${this.position++}`;
    this.parameters[name] = value;
    return `:${name}`;
  }
}

/** Reads a filter such as `workflowType = 'order' AND status IN ('running', 'failed')`. */
export function parseFilter(filter: string): Condition {
  const parser = new FilterParser(filter);
  return { text: parser.parse(), parameters: parser.parameters };
}
