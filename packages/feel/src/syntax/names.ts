import { FOREIGN_OPERATORS, unexpectedAt } from './syntax-error.ts';
import { type Token, tokenize, unquote } from './tokens.ts';
import { type KnownNames, type NameMatch, Vocabulary } from './vocabulary.ts';

/**
 * The source as the parser sees it. Each name is one `_`, and each string `""`, padded so that positions stay true.
 * The parser's own tracking of names needs the variables' values, and its time grows with the square of the source.
 */
export interface MaskedSource {
  text: string;
  /** Names, and the contents of strings, by where they start. */
  texts: Map<number, string>;
  /** Where each name ends, by where it starts. */
  nameEnds: Map<number, number>;
}

interface Bracket {
  opener: string;
  holdsParameters: boolean;
  isFilter: boolean;
  /** A key comes into scope when its entry ends, so `{"a-b": a-b}` subtracts. */
  pendingKey?: string;
}

const INFIX_KEYWORDS = new Set(['and', 'or', 'in', 'between', 'then', 'else', 'return', 'satisfies']);
const PREFIX_KEYWORDS = new Set(['if', 'for', 'some', 'every']);
const LITERALS = new Set(['true', 'false', 'null', '?']);
const NAME_SYMBOLS = new Set(['.', '/', '-', "'", '’', '+', '*', '**']);
const GENERIC_TYPES = new Set(['list', 'context', 'range', 'function']);
const MAX_TOKENS_IN_KEY = 64;

export function maskNames(source: string, known: KnownNames): MaskedSource {
  return new NameMasker(source, known).mask();
}

class NameMasker {
  private readonly tokens: Token[];
  private readonly texts = new Map<number, string>();
  private readonly nameEnds = new Map<number, number>();
  private readonly brackets: Bracket[] = [];
  private readonly inScope: Vocabulary;
  /** Also holds the keys of contexts that have closed, which only a path or a filter can reach. */
  private readonly members: Vocabulary;
  private output = '';
  private afterValue = false;
  private openTypes = 0;

  constructor(
    private readonly source: string,
    known: KnownNames,
  ) {
    this.tokens = tokenize(source);
    this.inScope = new Vocabulary([], [known.inScope]);
    this.members = new Vocabulary([], [this.inScope, known.members]);
  }

  mask(): MaskedSource {
    for (let index = 0, token = this.tokens[0]; token; token = this.tokens[index]) {
      const match = this.nameAt(token, index);
      if (match) this.writeName(token, match);
      else this.writeToken(token, index);
      index = match?.end ?? index + 1;
    }
    return { text: this.output.padEnd(this.source.length), texts: this.texts, nameEnds: this.nameEnds };
  }

  private textAt(index: number): string {
    return this.tokens[index]?.text ?? '';
  }

  private write(token: Token, text: string): void {
    this.output += ' '.repeat(token.from - this.output.length) + text;
  }

  private writeName(token: Token, { name, end }: NameMatch): void {
    this.write(token, '_');
    this.texts.set(token.from, name);
    this.nameEnds.set(token.from, this.tokens[end - 1]?.to ?? token.to);
    this.afterValue = true;
    if (this.textAt(end) === ':') this.declare(name);
  }

  private declare(name: string): void {
    const bracket = this.brackets.at(-1);
    if (bracket?.holdsParameters) this.inScope.add(name);
    else if (bracket?.opener === '{') bracket.pendingKey = name;
  }

  private writeToken(token: Token, index: number): void {
    if (token.kind === 'string') {
      const text = unquote(token.text);
      this.texts.set(token.from, text);
      if (this.textAt(index + 1) === ':') this.declare(text);
      this.write(token, '""');
    } else if (this.startsGenericType(index)) {
      this.openTypes++;
      // The grammar has no range<T>; it reads as list<T>, and the source tells the two apart.
      this.write(token, token.text === 'range' ? 'list' : token.text);
    } else {
      // The grammar would read `a == 1` as a comparison of `a` with the range `= 1`, which is never what was meant.
      const pair = this.source.slice(token.from, token.from + 2);
      if (this.openTypes === 0 && FOREIGN_OPERATORS.has(pair)) throw unexpectedAt(this.source, token.from);
      if (token.kind === 'symbol') this.trackBrackets(token.text, index);
      this.write(token, token.text);
    }
    this.afterValue = token.kind === 'symbol' ? ')]}'.includes(token.text) : token.kind !== 'word';
  }

  private trackBrackets(symbol: string, index: number): void {
    const bracket = this.brackets.at(-1);
    if (bracket?.pendingKey !== undefined && (symbol === ',' || symbol === '}')) {
      (symbol === ',' ? this.inScope : this.members).add(bracket.pendingKey);
    }
    if (symbol === '>' && this.openTypes > 0 && this.textAt(index - 1) !== '-') this.openTypes--;
    if (')]}'.includes(symbol)) this.brackets.pop();
    if ('([{'.includes(symbol)) {
      const isFilter = (symbol === '[' && this.afterValue) || bracket?.isFilter === true;
      this.brackets.push({ opener: symbol, holdsParameters: this.textAt(index - 1) === 'function', isFilter });
    }
  }

  private startsGenericType(index: number): boolean {
    if (!GENERIC_TYPES.has(this.textAt(index)) || this.textAt(index + 1) !== '<') return false;
    const before = this.textAt(index - 1);
    if (before === '>') return this.textAt(index - 2) === '-';
    return this.openTypes > 0 || before === 'of' || (before === ':' && this.brackets.at(-1)?.holdsParameters === true);
  }

  private nameAt(token: Token, index: number): NameMatch | undefined {
    if (token.kind === 'backtick') return { name: token.text.slice(1, -1), end: index + 1 };
    if (token.kind !== 'word' || this.startsGenericType(index)) return undefined;
    const declared = this.declarationAt(index);
    if (declared) return declared;
    const isMember = this.textAt(index - 1) === '.';
    const vocabulary = isMember || this.brackets.at(-1)?.isFilter ? this.members : this.inScope;
    const known = this.afterValue ? undefined : vocabulary.longestAt(this.tokens, index);
    if (!known && !isMember && this.isKeywordAt(index)) return undefined;
    let end = known?.end ?? index + 1;
    while (this.continuesName(end)) end++;
    return end === known?.end ? known : this.spell(index, end);
  }

  /** A key, a named argument or a parameter: whatever stands before the colon is its name. */
  private declarationAt(index: number): NameMatch | undefined {
    const before = this.textAt(index - 1);
    if (before !== '{' && before !== '(' && before !== ',' && !(before === '<' && this.openTypes > 0)) return undefined;
    let end = index + 1;
    while (end < index + MAX_TOKENS_IN_KEY && isNamePart(this.tokens[end])) end++;
    const isParameter = this.openTypes === 0 && this.brackets.at(-1)?.holdsParameters === true;
    if (this.textAt(end) !== ':' && !isParameter) return undefined;
    const match = this.spell(index, end);
    if (isParameter) this.inScope.add(match.name);
    return match;
  }

  private isKeywordAt(index: number): boolean {
    const word = this.textAt(index);
    const next = this.textAt(index + 1);
    if (word === 'and' || word === 'or') return this.afterValue || next !== '(' || this.endsOperand(index - 1);
    if (INFIX_KEYWORDS.has(word) || PREFIX_KEYWORDS.has(word) || LITERALS.has(word)) return true;
    if (word === 'instance') return next === 'of';
    if (word === 'of') return this.textAt(index - 1) === 'instance';
    if (word === 'external') return this.textAt(index - 1) === ')';
    return (word === 'function' || (word === 'not' && index === 0)) && next === '(';
  }

  private endsOperand(index: number): boolean {
    const text = this.textAt(index);
    return LITERALS.has(text) || text === '>' || (text === '[' && this.textAt(index - 2) === '..');
  }

  private continuesName(index: number): boolean {
    const token = this.tokens[index];
    if (token?.kind === 'number') return /^\d+$/.test(token.text);
    if (token?.kind !== 'word' || INFIX_KEYWORDS.has(token.text)) return false;
    return token.text !== 'instance' || this.textAt(index + 1) !== 'of';
  }

  private spell(start: number, end: number): NameMatch {
    const name = this.source.slice(this.tokens[start]?.from, this.tokens[end - 1]?.to).replace(/\s+/g, ' ');
    return { name, end };
  }
}

function isNamePart(token: Token | undefined): boolean {
  return token !== undefined && (token.kind === 'word' || token.kind === 'number' || NAME_SYMBOLS.has(token.text));
}
